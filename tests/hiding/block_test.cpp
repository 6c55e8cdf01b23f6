#include "hiding/unknowns.hpp"
#include "support/catch.hpp"
#include "support/world.hpp"
#include "trial.hpp"

namespace ruleveil::test {

TEST_CASE("unknowns make ranges of counts", "[ranks]") {
  const Database data = database_of(world(), Trial().rows);
  // The worked example, with b unknown in row 5 and a in row 8. The names ?a and ?b come first.
  Database release = database_of(world(), rows_of("cde cdef cdf cdeg bc cef deg aefg df ceg"));
  release.dictionary = Dictionary({"?a", "?b", "a", "b", "c", "d", "e"});
  const auto readings = readings_of(release, data.dictionary);
  REQUIRE(readings);
  const RuleRange range = count_ranges(world(), *readings, std::vector{rule_of("a>b")}).front();
  CHECK(range.least == RuleCounts{4, 8});
  CHECK(range.most == RuleCounts{5, 7});
  CHECK(RuleRange{{}, {2, 0}}.greatest_confidence() == 1);
  CHECK_FALSE(readings_of(release, release.dictionary));
}

TEST_CASE("blocking tells no lie, and makes no rule certain that was not") {
  Random random({13});
  for (int round = 0; round < 12; ++round) {
    Trial trial = random_trial(random, 40, 6);
    const Thresholds thresholds = trial.thresholds_for(trial.rows);
    const std::set<Rule> rules = brute_force_rules(trial.rows, thresholds);
    for (const char* mode : {"confidence", "support", "antecedent", "alternate"}) {
      CAPTURE(round, mode);
      trial.request.tuning["mode"] = mode;
      const TrialResult release = run_trial(trial, "block");
      for (std::size_t row = 0; row < trial.rows.size(); ++row) {
        CHECK(contains_all(trial.rows[row], release.rows[row]));
        CHECK(contains_all(release.possible[row], trial.rows[row]));
      }
      for (const Rule& secret : trial.secrets) CHECK_FALSE(is_certain(release, secret, thresholds));
      for (const Rule& rule : brute_force_rules(release.rows, thresholds)) {
        if (is_certain(release, rule, thresholds)) CHECK(rules.contains(rule));
      }
    }
  }
}

TEST_CASE("by default a miner that skips unknowns finds no secret either") {
  Random random({14});
  for (int round = 0; round < 20; ++round) {
    const Trial trial = random_trial(random, 40, 6);
    const std::set<Rule> found = brute_force_rules(run_trial(trial, "block").rows, trial.thresholds_for(trial.rows));
    for (const Rule& secret : trial.secrets) CHECK_FALSE(found.contains(secret));
  }
}

TEST_CASE("each item has as many unknowns over 0s as over 1s", "[ranks]") {
  Trial trial;
  trial.rows.resize(30, items_of("z"));
  trial.request.thresholds.support = Fraction{1, 10};
  for (const char* mode : {"confidence", "support", "antecedent", "alternate"}) {
    CAPTURE(mode);
    trial.request.tuning["mode"] = mode;
    const TrialResult release = run_trial(trial, "block", world());
    CHECK(release.rows != trial.rows);
    for (const Item item : items_of("abcde")) {
      const Count truth = rows_holding(trial.rows, {&item, 1});
      CHECK(truth - rows_holding(release.rows, {&item, 1}) == rows_holding(release.possible, {&item, 1}) - truth);
    }
  }
}

TEST_CASE("the decoys depend on the data as well as on the seed") {
  Trial trial;
  trial.rows.resize(200, items_of("z"));
  trial.request.thresholds = {std::nullopt, 3, Fraction{7, 10}};
  const Rows decoys = run_trial(trial, "block").possible;
  trial.rows[0] = items_of("abcy");
  Rows other = run_trial(trial, "block").possible;
  other[0] = decoys[0];
  CHECK(other != decoys);
}

}  // namespace ruleveil::test
