#include <algorithm>
#include <limits>

#include "hiding/classic/borders.hpp"
#include "support/catch.hpp"
#include "support/world.hpp"
#include "trial.hpp"

namespace ruleveil::test {
namespace {

using Family = std::set<Itemset>;

Family frequent_in(const Rows& rows, const Trial& trial) {
  Family family;
  for (const auto& entry : brute_force_itemsets(rows, trial.thresholds_for(rows).min_count)) family.insert(entry.first);
  return family;
}

bool holds_a_secret(const Itemset& items, const Trial& trial) {
  return std::ranges::any_of(trial.secrets, [&](const Rule& rule) { return contains_all(items, rule.whole()); });
}

Family kept_of(const Trial& trial) {
  Family kept = frequent_in(trial.rows, trial);
  std::erase_if(kept, [&](const Itemset& items) { return holds_a_secret(items, trial); });
  return kept;
}

Family maximal_of(const Family& family) {
  Family maximal = family;
  std::erase_if(maximal, [&](const Itemset& set) {
    return std::ranges::count_if(family, [&](const Itemset& other) { return contains_all(other, set); }) > 1;
  });
  return maximal;
}

// Two secrets that both hold.
Trial small_trial(Random& random, Count rows, Item items) {
  Trial trial = random_trial(random, rows, items);
  trial.secrets.resize(2);
  return trial;
}

Count cells_of(const Rows& rows) {
  Count cells = 0;
  for (const Itemset& row : rows) cells += Count(row.size());
  return cells;
}

// What the integer programmes minimise.
class Judge {
 public:
  static constexpr Count unfit = std::numeric_limits<Count>::max();

  explicit Judge(const Trial& trial) : trial_(trial), kept_(kept_of(trial)), border_(maximal_of(kept_)) {}

  // Border sets lost, then cells changed.
  Count cost_of(const Rows& release) const {
    const Family frequent = frequent_in(release, trial_);
    if (!std::ranges::includes(kept_, frequent)) return unfit;
    const Count lost = std::ranges::count_if(border_, [&](const Itemset& set) { return !frequent.contains(set); });
    return 1000 * lost + std::abs(cells_of(release) - cells_of(trial_.rows));
  }
  Count rows_changed_in(const Rows& release) const {
    Count changed = 0;
    for (std::size_t row = 0; row < release.size(); ++row) changed += Count(release[row] != trial_.rows[row]);
    return cost_of(release) == unfit ? unfit : changed;
  }

 private:
  const Trial& trial_;
  Family kept_;
  Family border_;
};

// The least cost over every way to take one choice for each row.
Count least_by_enumeration(const std::vector<Rows>& choices, const std::function<Count(const Rows&)>& cost_of,
                           Rows release = {}) {
  if (release.size() == choices.size()) return cost_of(release);
  Count least = Judge::unfit;
  const Rows& options = choices[release.size()];
  release.emplace_back();
  for (const Itemset& row : options) {
    release.back() = row;
    least = std::min(least, least_by_enumeration(choices, cost_of, release));
  }
  return least;
}

Rows subsets_of(const Itemset& row) {
  Rows subsets;
  for (const auto& entry : brute_force_itemsets({row}, 1)) subsets.push_back(entry.first);
  return subsets;
}

double product_of_sizes(const std::vector<Rows>& choices) {
  double product = 1;
  for (const Rows& rows : choices) product *= double(rows.size());
  return product;
}

}  // namespace

TEST_CASE("the borders are those of brute force") {
  Random random({8});
  CHECK(maximal_of(kept_of(Trial())) ==
        Family{items_of("e"), items_of("ac"), items_of("ad"), items_of("bc"), items_of("bd"), items_of("cd")});
  for (int round = 0; round < 20; ++round) {
    const Trial trial = small_trial(random, 30, 6);
    ItemsetTable itemsets;
    for (const auto& [items, count] : brute_force_itemsets(trial.rows, 2)) itemsets.append(items, count);
    const auto borders = classic::borders_of(itemsets, trial.thresholds_for(trial.rows).min_count,
                                             {{trial.secrets[0].whole()}, {trial.secrets[1].whole()}});
    Family positive;
    for (Count set = 0; set < borders.positive.size(); ++set)
      positive.emplace(borders.positive[set].begin(), borders.positive[set].end());
    CHECK(positive == maximal_of(kept_of(trial)));
  }
}

TEST_CASE("hiding itemsets leaves only kept ones frequent, and no heuristic beats the exact method") {
  Random random({9});
  for (int round = 0; round < 20; ++round) {
    const Trial trial = small_trial(random, 30, 5);
    const Judge judge(trial);
    const TrialResult exact = run_trial(trial, "exact");
    REQUIRE(exact.account.proved_optimal == true);
    for (const std::string method : {"border", "max-min", "exact-rows", "extend", "reconstruct"}) {
      CAPTURE(round, method);
      const Count cost = judge.cost_of(run_trial(trial, method).rows);
      CHECK(cost != Judge::unfit);
      if (method != "extend" && method != "reconstruct") CHECK(judge.cost_of(exact.rows) <= cost);
    }
  }
}

TEST_CASE("the integer programmes solve the worked example", "[ranks]") {
  Trial trial;
  CHECK(Judge(trial).cost_of(run_trial(trial, "exact", world()).rows) == 5);
  CHECK(Judge(trial).rows_changed_in(run_trial(trial, "exact-rows", world()).rows) == 4);

  trial.secrets = {rule_of("e>c")};
  const TrialResult extended = run_trial(trial, "extend", world());
  CHECK(extended.account.proved_optimal == true);
  CHECK(extended.rows.size() == 14);
  CHECK(Judge(trial).cost_of(extended.rows) == 10);
  std::ranges::sort(trial.rows);
  CHECK(std::ranges::is_sorted(extended.rows));
  CHECK(std::ranges::includes(extended.rows, trial.rows));
}

TEST_CASE("exact and exact-rows match enumeration") {
  Random random({10});
  for (int compared = 0; compared < 8;) {
    const Trial trial = small_trial(random, 7, 4);
    std::vector<Rows> choices;
    for (const Itemset& row : trial.rows) choices.push_back(holds_a_secret(row, trial) ? subsets_of(row) : Rows{row});
    if (product_of_sizes(choices) > 2500) continue;
    ++compared;
    const Judge judge(trial);
    const auto cost = [&](const Rows& release) { return judge.cost_of(release); };
    const auto rows = [&](const Rows& release) { return judge.rows_changed_in(release); };
    CHECK(cost(run_trial(trial, "exact").rows) == least_by_enumeration(choices, cost));
    CHECK(rows(run_trial(trial, "exact-rows").rows) == least_by_enumeration(choices, rows));
  }
}

TEST_CASE("extend matches enumeration, and a row fewer could not hide the rules") {
  Random random({11});
  for (int compared = 0; compared < 8;) {
    const Trial trial = small_trial(random, 9, 4);
    Rows release = run_trial(trial, "extend").rows;
    std::vector<Rows> choices;
    for (const Itemset& row : trial.rows) choices.push_back({row});
    choices.resize(release.size(), subsets_of(items_of("abcd")));
    if (product_of_sizes(choices) > 3500) continue;
    ++compared;
    const Judge judge(trial);
    const auto cost = [&](const Rows& rows) { return judge.cost_of(rows); };
    CHECK(cost(release) == least_by_enumeration(choices, cost));
    release.pop_back();
    CHECK(std::ranges::any_of(trial.secrets, [&](const Rule& rule) {
      return rows_holding(trial.rows, rule.whole()) >= trial.thresholds_for(release).min_count;
    }));
  }
}

TEST_CASE("a search that is cut short does not claim to be optimal") {
  Random random({12});
  Trial trial = small_trial(random, 200, 10);
  trial.request.thresholds.support = Fraction{1, 10};
  trial.request.effort = 0.001;
  const TrialResult short_search = run_trial(trial, "exact");
  CHECK(short_search.account.proved_optimal == false);
  CHECK(Judge(trial).cost_of(short_search.rows) != Judge::unfit);
}

TEST_CASE("reconstruct gives the rows of the worked example, sorted and marked as synthetic", "[ranks]") {
  const TrialResult release = run_trial({}, "reconstruct", world());
  CHECK(release.rows == rows_of("abcde abcde ac ac ad bc bc bd cd e"));
  CHECK(frequent_in(release.rows, {}) == kept_of({}));
  CHECK(release.account.notes.front().find("synthetic") != std::string::npos);
}

}  // namespace ruleveil::test
