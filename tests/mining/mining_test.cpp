#include <algorithm>

#include "mining/counting.hpp"
#include "mining/frequent.hpp"
#include "mining/levelwise.hpp"
#include "mining/rules.hpp"
#include "support/catch.hpp"
#include "support/examples.hpp"
#include "support/world.hpp"

namespace ruleveil::test {
namespace {

ItemsetTable mined(const Communicator& ranks, const Rows& rows, Count min_count, const MiningLimits& limits = {}) {
  Runtime runtime = runtime_on(ranks);
  return mine_frequent(runtime, database_of(ranks, rows).rows, 26, min_count, limits);
}

std::map<Itemset, Count> as_map(const ItemsetTable& table) {
  std::map<Itemset, Count> counts;
  for (Count index = 0; index < table.size(); ++index) {
    counts[{table[index].begin(), table[index].end()}] += table.counts[index];
  }
  return counts;
}

TEST_CASE("itemsets and rules equal those of brute force", "[ranks]") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random({seed});
    const Rows rows = random_rows(random, Count(1 + seed * seed), 8, 0.5);
    const Thresholds thresholds{Count(1 + seed), {Count(seed % 5), 5}, {Count(seed % 2), 10}};
    const ItemsetTable table = mined(world(), rows, thresholds.least_count());
    REQUIRE(as_map(table) == brute_force_itemsets(rows, thresholds.least_count()));
    std::vector<Rule> rules;
    for_each_rule(ItemsetIndex(table), 0, table.size(), thresholds, {}, [&](const RuleView& rule) {
      rules.push_back(
          {{rule.antecedent.begin(), rule.antecedent.end()}, {rule.consequent.begin(), rule.consequent.end()}});
    });
    std::sort(rules.begin(), rules.end());
    REQUIRE(std::ranges::equal(rules, brute_force_rules(rows, thresholds)));
  }
}

}  // namespace
}  // namespace ruleveil::test
