#include "io/text/orders.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "parallel/rows.hpp"
#include "ruleveil/dictionary.hpp"

namespace ruleveil::text {
namespace {

constexpr Count samples_a_rank = 32;

struct Line {
  Count number = 0;
  Item item = 0;
  std::uint32_t order = 0;  // a place among the ids of the same message
};

// The distinct ids in sorted order, and the place among them of each id given.
struct SortedIds {
  std::vector<std::string_view> distinct;
  std::vector<std::uint32_t> places;
};

// Equal ids must be adjacent.
SortedIds number_in_turn(const std::vector<std::string_view>& ids) {
  SortedIds numbered;
  numbered.distinct.reserve(ids.size());
  numbered.places.reserve(ids.size());
  for (const std::string_view id : ids) {
    if (numbered.distinct.empty() || numbered.distinct.back() != id) numbered.distinct.push_back(id);
    numbered.places.push_back(std::uint32_t(numbered.distinct.size() - 1));
  }
  return numbered;
}

SortedIds sort_ids(const std::vector<std::string_view>& ids) {
  if (std::is_sorted(ids.begin(), ids.end(), name_precedes)) return number_in_turn(ids);
  std::unordered_map<std::string_view, std::uint32_t> met;
  SortedIds sorted;
  sorted.places.reserve(ids.size());
  for (const std::string_view id : ids)
    sorted.places.push_back(met.try_emplace(id, std::uint32_t(met.size())).first->second);
  std::vector<std::pair<std::string_view, std::uint32_t>> entries(met.begin(), met.end());
  std::sort(entries.begin(), entries.end(),
            [](const auto& one, const auto& other) { return name_precedes(one.first, other.first); });
  std::vector<std::uint32_t> place_of_met(entries.size());
  for (const auto& [id, number] : entries) {
    place_of_met[number] = std::uint32_t(sorted.distinct.size());
    sorted.distinct.push_back(id);
  }
  for (std::uint32_t& place : sorted.places) place = place_of_met[place];
  return sorted;
}

void unpack_ids(const std::string& packed, std::vector<std::string>& ids) {
  for (ByteReader reader(packed, "a message"); !reader.at_end();) ids.push_back(reader.get<std::string>());
}

// The first id of each rank after rank 0, from an even sample of all ranks' ids.
std::vector<std::string> choose_splitters(const Communicator& ranks, const std::vector<std::string_view>& ids) {
  const Count before = ranks.sum_before(Count(ids.size()));
  const Count step = ranks.sum(Count(ids.size())) / (samples_a_rank * ranks.size()) + 1;
  ByteWriter writer;
  for (Count place = (step - before % step) % step; place < Count(ids.size()); place += step) {
    writer.put(std::string(ids[place]));
  }
  std::vector<std::string> samples;
  unpack_ids(ranks.all_gather(writer.bytes()), samples);
  std::sort(samples.begin(), samples.end(), name_precedes);
  std::vector<std::string> splitters;
  for (int rank = 1; rank < ranks.size() && !samples.empty(); ++rank) {
    splitters.push_back(samples[samples.size() * rank / ranks.size()]);
  }
  return splitters;
}

// Messages come in rank order, so each order's lines stay in the file's order.
Orders assemble(const std::vector<std::string>& packed_ids, const std::vector<std::vector<Line>>& lines) {
  std::vector<std::string> ids;
  std::vector<std::size_t> first_id;
  for (const std::string& packed : packed_ids) {
    first_id.push_back(ids.size());
    unpack_ids(packed, ids);
  }
  const SortedIds sorted = sort_ids({ids.begin(), ids.end()});
  Orders orders{{sorted.distinct.begin(), sorted.distinct.end()}};
  std::vector<Count>& offsets = orders.items.offsets;
  offsets.assign(orders.ids.size() + 1, 0);
  for (std::size_t source = 0; source < lines.size(); ++source) {
    for (const Line& line : lines[source]) ++offsets[sorted.places[first_id[source] + line.order] + 1];
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  orders.items.items.resize(offsets.back());
  orders.lines.resize(offsets.back());
  std::vector<Count> next = offsets;
  for (std::size_t source = 0; source < lines.size(); ++source) {
    for (const Line& line : lines[source]) {
      const Count place = next[sorted.places[first_id[source] + line.order]]++;
      orders.items.items[place] = line.item;
      orders.lines[place] = line.number;
    }
  }
  return orders;
}

// For each rank, the ids that it is to own and their lines.
struct Messages {
  std::vector<std::string> packed_ids;
  std::vector<std::vector<Line>> lines;
};

Messages address_lines(const Communicator& ranks, const std::vector<Run>& runs, const Partition& lines) {
  std::vector<std::string_view> ids(runs.size());
  std::transform(runs.begin(), runs.end(), ids.begin(), [](const Run& run) { return std::string_view(run.id); });
  const SortedIds sorted = sort_ids(ids);
  const std::vector<std::string> splitters = choose_splitters(ranks, sorted.distinct);
  std::vector<std::string> packed_ids(ranks.size());
  std::vector<std::size_t> first_id{0};
  std::vector<int> owners;
  for (const std::string_view id : sorted.distinct) {
    while (first_id.size() <= splitters.size() && !name_precedes(id, splitters[first_id.size() - 1])) {
      first_id.push_back(owners.size());
    }
    owners.push_back(int(first_id.size()) - 1);
    packed_ids[owners.back()] += ByteWriter().put(std::string(id)).bytes();
  }
  std::vector<Count> sizes(ranks.size());
  for (std::size_t run = 0; run < runs.size(); ++run) sizes[owners[sorted.places[run]]] += runs[run].lines;
  std::vector<std::vector<Line>> outgoing(ranks.size());
  for (int rank = 0; rank < ranks.size(); ++rank) outgoing[rank].reserve(sizes[rank]);
  Count line = 0;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const int owner = owners[sorted.places[run]];
    const auto order = std::uint32_t(sorted.places[run] - first_id[owner]);
    for (const Count end = line + runs[run].lines; line < end; ++line) {
      outgoing[owner].push_back({lines.first_row + line, lines.items[line], order});
    }
  }
  return {std::move(packed_ids), std::move(outgoing)};
}

}  // namespace

Orders group_orders(const Communicator& ranks, std::vector<Run> runs, Partition lines) {
  Messages messages = address_lines(ranks, runs, lines);
  // Their memory is needed for the orders.
  runs = std::vector<Run>();
  lines = Partition();
  messages.packed_ids = ranks.exchange(std::move(messages.packed_ids));
  messages.lines = ranks.exchange(std::move(messages.lines));
  Orders orders = assemble(messages.packed_ids, messages.lines);
  number_rows(ranks, orders.items);
  return orders;
}

}  // namespace ruleveil::text
