#include "io/text/orders.hpp"

#include <algorithm>
#include <numeric>

#include "parallel/huge_pages.hpp"
#include "parallel/rows.hpp"
#include "ruleveil/dictionary.hpp"

namespace ruleveil::text {
namespace {

constexpr Count samples_a_rank = 32;
constexpr std::size_t look_ahead = 16;

// Pieces out of order lie all over the memory, so the next ones are fetched early: their offsets, then their lines.
// Unless it is inlined, GCC drops the call as one without effect.
[[gnu::always_inline]] inline void prefetch(const Orders& pieces, std::span<const SortedId> coming) {
  if (coming.size() <= 2 * look_ahead) return;
  __builtin_prefetch(&pieces.items.offsets[coming[2 * look_ahead].place]);
  const Count line = pieces.items.offsets[coming[look_ahead].place];
  __builtin_prefetch(&pieces.items.items[line]);
  __builtin_prefetch(&pieces.lines[line]);
}

// Sorts pieces of orders by id, and joins those of one id in the order in which they came.
Orders join_pieces(Orders pieces) {
  const std::vector<SortedId> sorted = sort_ids(pieces.ids);
  Orders orders;
  for (const SortedId& piece : sorted) {
    if (piece.repeated == 0) orders.ids.append(pieces.ids[Count(piece.place)]);
  }
  pieces.ids = IdList();  // its memory is needed next
  // Most files are sorted by id, and then the lines stay where they are.
  const bool in_order = std::ranges::is_sorted(sorted, {}, [](const SortedId& piece) { return piece.place; });
  if (in_order) {
    orders.items.items = std::move(pieces.items.items);
    orders.lines = std::move(pieces.lines);
  } else {
    reserve_on_huge_pages(orders.items.items, pieces.lines.size());
    reserve_on_huge_pages(orders.lines, pieces.lines.size());
  }
  std::vector<Count>& ends = orders.items.offsets;
  ends.reserve(orders.ids.size() + 1);
  for (std::span coming(sorted); !coming.empty(); coming = coming.subspan(1)) {
    const Count begin = pieces.items.offsets[coming.front().place];
    const Count end = pieces.items.offsets[coming.front().place + 1];
    if (coming.front().repeated == 0) ends.push_back(ends.back());
    ends.back() += end - begin;
    if (in_order) continue;
    prefetch(pieces, coming);
    for (Count line = begin; line < end; ++line) {
      orders.items.items.push_back(pieces.items.items[line]);
      orders.lines.push_back(pieces.lines[line]);
    }
  }
  return orders;
}

// For each rank, the first of these sorted ids that it is to own, and then their number. The borders are taken from an
// even sample of all ranks' ids.
std::vector<Count> choose_cuts(const Communicator& ranks, const IdList& ids) {
  const Count before = ranks.sum_before(ids.size());
  const Count step = ranks.sum(ids.size()) / (samples_a_rank * ranks.size()) + 1;
  ByteWriter writer;
  for (Count place = (step - before % step) % step; place < ids.size(); place += step) {
    writer.put(std::string(ids[place]));
  }
  const std::string packed = ranks.all_gather(writer.bytes());
  std::vector<std::string> samples;
  for (ByteReader reader(packed, "a message"); !reader.at_end();) samples.push_back(reader.get<std::string>());
  std::ranges::sort(samples, name_precedes);
  std::vector<Count> cuts{0};
  Count place = 0;
  for (int rank = 1; rank < ranks.size(); ++rank) {
    while (place < ids.size() && name_precedes(ids[place], samples[samples.size() * rank / ranks.size()])) ++place;
    cuts.push_back(place);
  }
  cuts.push_back(ids.size());
  return cuts;
}

// Sends each rank the values between two cuts, and joins what arrives in rank order.
template <class Value>
std::vector<Value> deal(const Communicator& ranks, std::vector<Value> values, const std::vector<Count>& cuts) {
  std::vector<std::vector<Value>> parts(ranks.size());
  for (int rank = 0; rank < ranks.size(); ++rank) {
    parts[rank].assign(values.begin() + cuts[rank], values.begin() + cuts[rank + 1]);
  }
  values.clear();
  for (const std::vector<Value>& part : ranks.exchange(std::move(parts))) {
    values.insert(values.end(), part.begin(), part.end());
  }
  return values;
}

// Offsets travel as lengths.
std::vector<Count> deal_offsets(const Communicator& ranks, std::vector<Count> offsets, const std::vector<Count>& cuts) {
  std::adjacent_difference(offsets.begin(), offsets.end(), offsets.begin());
  offsets.erase(offsets.begin());
  offsets = deal(ranks, std::move(offsets), cuts);
  offsets.insert(offsets.begin(), 0);
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

std::vector<Count> offsets_at(const std::vector<Count>& offsets, std::vector<Count> cuts) {
  for (Count& cut : cuts) cut = offsets[cut];
  return cuts;
}

// Pieces arrive in rank order, so each order's lines stay in the file's order.
Orders send_to_owners(const Communicator& ranks, Orders pieces) {
  const std::vector<Count> cuts = choose_cuts(ranks, pieces.ids);
  const std::vector<Count> line_cuts = offsets_at(pieces.items.offsets, cuts);
  Orders owned;
  owned.lines = deal(ranks, std::move(pieces.lines), line_cuts);
  owned.items.items = deal(ranks, std::move(pieces.items.items), line_cuts);
  owned.items.offsets = deal_offsets(ranks, std::move(pieces.items.offsets), cuts);
  owned.ids.bytes = deal(ranks, std::move(pieces.ids.bytes), offsets_at(pieces.ids.offsets, cuts));
  owned.ids.offsets = deal_offsets(ranks, std::move(pieces.ids.offsets), cuts);
  return owned;
}

}  // namespace

Orders group_orders(const Communicator& ranks, IdRuns runs, Partition lines) {
  // With one item a row, the offsets already count the lines.
  std::vector<Count> numbers = std::move(lines.offsets);
  numbers.pop_back();
  for (Count& number : numbers) number += lines.first_row;
  Orders orders =
      join_pieces({std::move(runs.ids), {std::move(runs.offsets), std::move(lines.items)}, std::move(numbers)});
  if (ranks.size() > 1) orders = join_pieces(send_to_owners(ranks, std::move(orders)));
  number_rows(ranks, orders.items);
  return orders;
}

}  // namespace ruleveil::text
