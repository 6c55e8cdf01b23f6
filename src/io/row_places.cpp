#include "io/row_places.hpp"

#include <algorithm>

#include "parallel/row_owners.hpp"
#include "parallel/rows.hpp"

namespace ruleveil {
namespace {

struct Addressed {
  Count target = 0;
  Count value = 0;
};

int owner_of_target(const RowOwners& owners, Count row) { return row == no_row ? no_owner : owners.of(row); }

// In the order in which send_rows delivers.
template <class OwnerOf, class ValueAt>
auto send_values(const Communicator& ranks, Count count, const OwnerOf& owner_of, const ValueAt& value_at) {
  using Values = std::vector<decltype(value_at(0))>;
  std::vector<Values> outgoing(ranks.size());
  for (Count place = 0; place < count; ++place) {
    if (const int owner = owner_of(place); owner != no_owner) outgoing[owner].push_back(value_at(place));
  }
  Values arrived;
  for (const Values& part : ranks.exchange(std::move(outgoing)))
    arrived.insert(arrived.end(), part.begin(), part.end());
  return arrived;
}

int owner_of_id(const Communicator& ranks, std::string_view id) {
  return int(std::hash<std::string_view>{}(id) % std::size_t(ranks.size()));
}

ArrivedRows<char> send_ids(const Communicator& ranks, const IdList& ids) {
  return send_rows<char>(
      ranks, ids.size(), [&](Count row) { return owner_of_id(ranks, ids[row]); }, [&](Count row) { return ids[row]; });
}

std::string_view id_at(const ArrivedRows<char>& ids, Count place) { return {ids[place].data(), ids[place].size()}; }

}  // namespace

PlacedRows place_rows(const Communicator& ranks, const Partition& rows, std::span<const Count> targets,
                      RowRange range) {
  const RowOwners owners(ranks, range.first);
  const auto owner_of = [&](Count row) { return owner_of_target(owners, targets[row]); };
  const auto arrived = send_rows<Item>(ranks, rows.size(), owner_of, [&](Count row) { return rows[row]; });
  const std::vector<Addressed> addresses = send_values(ranks, rows.size(), owner_of, [&](Count row) {
    return Addressed{targets[row], rows.first_row + row};
  });
  std::vector<Count> arrival_of(range.size, no_row);
  Count repeated = rows.total_rows;
  for (Count arrival = 0; arrival < arrived.size(); ++arrival) {
    Count& taken = arrival_of[addresses[arrival].target - range.first];
    if (taken != no_row) repeated = std::min(repeated, addresses[arrival].value);
    if (taken == no_row) taken = arrival;
  }
  PlacedRows placed;
  for (const Count arrival : arrival_of) {
    placed.rows.append(arrival == no_row ? ItemSpan() : arrived[arrival]);
    placed.sources.push_back(arrival == no_row ? no_row : addresses[arrival].value);
  }
  number_rows(ranks, placed.rows);
  repeated = ranks.minimum(repeated);
  if (repeated < rows.total_rows) placed.repeated = repeated;
  return placed;
}

std::vector<Count> place_values(const Communicator& ranks, std::span<const Count> values,
                                std::span<const Count> targets, RowRange range) {
  const RowOwners owners(ranks, range.first);
  const auto owner_of = [&](Count row) { return owner_of_target(owners, targets[row]); };
  const auto address = [&](Count row) { return Addressed{targets[row], values[row]}; };
  std::vector<Count> placed(range.size, no_row);
  for (const Addressed& arrived : send_values(ranks, std::ssize(values), owner_of, address))
    placed[arrived.target - range.first] = arrived.value;
  return placed;
}

Partition chosen_rows(const Communicator& ranks, const Partition& rows, const std::function<bool(Count)>& is_chosen) {
  Partition chosen;
  for (Count row = 0; row < rows.size(); ++row) {
    if (is_chosen(row)) chosen.append(rows[row]);
  }
  number_rows(ranks, chosen);
  return chosen;
}

Partition overlaid(const Communicator& ranks, const Partition& rows, const PlacedRows& placed) {
  Partition latest;
  for (Count row = 0; row < placed.rows.size(); ++row)
    latest.append(placed.has(row) || rows.size() == 0 ? placed.rows[row] : rows[row]);
  number_rows(ranks, latest);
  return latest;
}

IdIndex::IdIndex(const Communicator& ranks, const IdList& ids) : ranks_(ranks), ids_(send_ids(ranks, ids)) {
  const Count first_row = ranks.sum_before(ids.size());
  const std::vector<Count> rows = send_values(
      ranks, ids.size(), [&](Count row) { return owner_of_id(ranks, ids[row]); },
      [&](Count row) { return first_row + row; });
  rows_.reserve(rows.size());
  for (Count place = 0; place < ids_.size(); ++place) rows_.emplace(id_at(ids_, place), rows[place]);
  has_repeats_ = ranks.any(rows_.size() < rows.size());
}

std::vector<Count> IdIndex::rows_of(const IdList& ids) const {
  const ArrivedRows<char> asked = send_ids(ranks_, ids);
  std::vector<std::vector<Count>> answers(ranks_.size());
  for (int sender = 0; sender < ranks_.size(); ++sender) {
    for (Count place = asked.first_of_sender[sender]; place < asked.first_of_sender[sender + 1]; ++place) {
      const auto found = rows_.find(id_at(asked, place));
      answers[sender].push_back(found == rows_.end() ? no_row : found->second);
    }
  }
  answers = ranks_.exchange(std::move(answers));
  std::vector<std::size_t> taken(ranks_.size());
  std::vector<Count> rows(ids.size());
  for (Count row = 0; row < ids.size(); ++row) {
    const int owner = owner_of_id(ranks_, ids[row]);
    rows[row] = answers[owner][taken[owner]++];
  }
  return rows;
}

}  // namespace ruleveil
