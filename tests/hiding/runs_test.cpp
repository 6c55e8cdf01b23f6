#include "hiding/runs.hpp"

#include <algorithm>
#include <deque>

#include "support/catch.hpp"
#include "support/world.hpp"
#include "trial.hpp"

namespace ruleveil::test {
namespace {

// Deliveries that differ in size and density, so that some runs hold what none of their parts does.
struct History {
  explicit History(std::uint64_t seed) {
    Random random({seed});
    for (int delivery = 0; delivery < 4; ++delivery) {
      rows.push_back(random_rows(random, 10 + Count(random.below(30)), 4, 0.3 + 0.4 * random.uniform()));
      deliveries.push_back(&databases.emplace_back(database_of(world(), rows.back())).rows);
    }
    criteria.thresholds = seed % 3 == 0 ? StatedThresholds{std::nullopt, 20, Fraction{3, 4}}
                                        : StatedThresholds{Fraction{2, 5}, std::nullopt, Fraction{3, 4}};
    criteria.secrets = {{.named = rule_of("a>b"), .line = 1, .covers_telling = true}};
  }

  bool holds_secret(std::size_t first, std::size_t last) const {
    Rows run;
    for (std::size_t place = first; place <= last; ++place)
      run.insert(run.end(), rows[place].begin(), rows[place].end());
    return std::ranges::any_of(
        brute_force_rules(run, criteria.thresholds.for_rows(std::ssize(run))),
        [&](const Rule& rule) { return criteria.secrets[0].matches(rule.antecedent, rule.consequent); });
  }

  std::vector<Rows> rows;
  std::deque<Database> databases;
  Deliveries deliveries;
  Criteria criteria;
};

}  // namespace

TEST_CASE("the shortest run in which a secret holds is found, as mining every run would", "[ranks]") {
  int of_several = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    const History history(seed);
    std::vector<std::pair<std::size_t, std::size_t>> holding;
    for (std::size_t length = 1; length <= 4; ++length) {
      for (std::size_t first = 0; first + length <= 4; ++first) {
        if (history.holds_secret(first, first + length - 1)) holding.emplace_back(first, first + length - 1);
      }
    }
    const auto found = find_exposed_runs(world(), history.databases[0].dictionary, history.deliveries, history.criteria,
                                         nullptr, Runs::all);
    REQUIRE(found.size() == std::min<std::size_t>(1, holding.size()));
    if (found.empty()) continue;
    CHECK(std::pair(found[0].first, found[0].last) == holding[0]);
    of_several += int(found[0].first < found[0].last);
  }
  CHECK(of_several > 0);
}

TEST_CASE("new rows meet their demands just when no run that ends with them holds a secret", "[ranks]") {
  int for_runs_alone = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    const History history(seed);
    if (history.holds_secret(0, 2) || history.holds_secret(1, 2) || history.holds_secret(2, 2)) continue;
    const Deliveries sent(history.deliveries.begin(), history.deliveries.end() - 1);
    const auto demands = RunDemands{world(), sent, history.databases.back(), history.criteria}.at_first();
    bool holds = false;
    for (std::size_t first = 0; first < 4; ++first) holds = holds || history.holds_secret(first, 3);
    CHECK(std::ranges::any_of(demands, &SecretRule::is_exposed) == holds);
    for_runs_alone += int(holds && !history.holds_secret(3, 3));
  }
  CHECK(for_runs_alone > 0);
}

TEST_CASE("a demand counts the rows that came before") {
  const Demand alone({10, {1, 2}}, 100);
  const Demand together = alone.and_after({45, 100}, Demand({20, {1, 2}}, 200));
  CHECK(alone.needed(8) == 10);
  CHECK(together.needed(8) == 9);
  CHECK(together.least_count() == 5);
  CHECK(together.by_support_alone().needed(80) == 5);
  CHECK(Demand::fewer_rows_than(30).and_also(together).needed(8) == 9);
}

}  // namespace ruleveil::test
