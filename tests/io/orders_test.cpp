#include "io/text/orders.hpp"

#include <algorithm>
#include <map>

#include "core/random.hpp"
#include "parallel/rows.hpp"
#include "ruleveil/dictionary.hpp"
#include "support/catch.hpp"
#include "support/world.hpp"

namespace ruleveil::test {
namespace {

// Few letters and shared starts, so that ids repeat and differ late, on both sides of each length that a key holds.
std::string random_id(Random& random) {
  const std::array<std::string, 7> starts{
      "", "0", "999999", "ORDER-", "ORDER-2024-00", std::string(16, '9'), std::string(40, '1')};
  const std::string letters = random.chance(0.6) ? "019" : std::string("1a\xe9\0", 4);
  std::string id = starts[random.below(starts.size())];
  for (auto left = random.below(5); left > 0; --left) id += letters[random.below(letters.size())];
  return id;
}

std::string spelled_line(Count number, Item item) { return ' ' + std::to_string(number) + ':' + std::to_string(item); }

Item item_on(Count line) { return Item(scramble(line) % 50); }

// Gives this rank its share of the lines, whose ids are `ids`.
std::string grouped(const Communicator& ranks, const std::vector<std::string>& ids) {
  IdRuns runs;
  Partition lines;
  const auto [begin, end] = ranks.share_of(Count(ids.size()));
  for (Count line = begin; line < end; ++line) {
    if (line == begin || ids[line] != ids[line - 1]) {
      runs.ids.append(ids[line]);
      runs.offsets.push_back(runs.offsets.back());
    }
    ++runs.offsets.back();
    lines.append(Itemset{item_on(line)});
  }
  number_rows(ranks, lines);
  const text::Orders orders = text::group_orders(ranks, runs, lines);
  std::string spelled;
  for (Count order = 0; order < orders.items.size(); ++order) {
    spelled += orders.ids[order];
    for (Count place = orders.items.offsets[order]; place < orders.items.offsets[order + 1]; ++place) {
      spelled += spelled_line(orders.lines[place], orders.items.items[place]);
    }
    spelled += '\n';
  }
  return ranks.all_gather(spelled);
}

std::string grouped_by_map(const std::vector<std::string>& ids) {
  std::map<std::string, std::string, decltype(&name_precedes)> orders(name_precedes);
  for (Count line = 0; line < Count(ids.size()); ++line) orders[ids[line]] += spelled_line(line, item_on(line));
  std::string spelled;
  for (const auto& [id, lines] : orders) spelled += id + lines + '\n';
  return spelled;
}

}  // namespace

TEST_CASE("orders are sorted by id and keep their lines in the file's order", "[ranks]") {
  const std::size_t size = GENERATE(0, 1, 2, 40, 12'000);
  const bool sorted = GENERATE(false, true);
  CAPTURE(size, sorted);
  Random random({size});
  std::vector<std::string> ids;
  while (ids.size() < size) ids.push_back(ids.empty() || random.chance(0.6) ? random_id(random) : ids.back());
  if (sorted) std::ranges::sort(ids, name_precedes);
  CHECK(grouped(world(), ids) == grouped_by_map(ids));
}

TEST_CASE("very long ids are told apart by their last byte", "[ranks]") {
  const std::string start(1'000'000, 'x');
  const std::vector<std::string> ids{start + 'b', start + 'a', start, start + 'b', start + 'a'};
  const bool same = grouped(world(), ids) == grouped_by_map(ids);
  CHECK(same);
}

}  // namespace ruleveil::test
