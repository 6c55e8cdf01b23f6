#include <algorithm>

#include "support/catch.hpp"
#include "support/world.hpp"
#include "trial.hpp"

using namespace ruleveil;
using namespace ruleveil::test;

namespace {

// In a table, the letters form columns of three values.
constexpr Item values_of_column = 3;

TrialResult hide(const Communicator& ranks, const Rows& rows, const HidingRequest& request, bool table = false) {
  Trial trial(rows, {}, 1, {});
  trial.request = request;
  if (table && !request.edits) trial.request.edits = EditKinds::replace;
  for (Item item = 0; table && item < 26; ++item) {
    trial.columns.of_item.push_back(item / values_of_column);
    trial.columns.names.resize(item / values_of_column + 1, "column");
  }
  return run_trial(trial, request.method, ranks);
}

HidingRequest request_for(const std::vector<Rule>& secrets, Count min_count, Fraction confidence) {
  HidingRequest request{
      .thresholds = {.min_count = min_count, .confidence = confidence}, .margin = {}, .literal = true};
  for (const Rule& rule : secrets)
    request.secrets.push_back({.named = rule, .line = Count(request.secrets.size()) + 1});
  request.tuning["work"] = "20";
  return request;
}

Thresholds stated(const HidingRequest& request) { return request.thresholds.for_rows(0); }

// Some rules that hold in the rows; none if no rule does.
HidingRequest random_request(Random& random, const Rows& rows, Count min_count, std::size_t secrets) {
  const Fraction confidence{Count(4 + random.below(5)), 10};
  const auto all = brute_force_rules(rows, {min_count, confidence});
  std::vector<Rule> rules(all.begin(), all.end());
  random.shuffle(rules);
  rules.resize(std::min(rules.size(), secrets));
  return request_for(rules, min_count, confidence);
}

bool is_secret(const HidingRequest& request, const Rule& rule) {
  return std::ranges::any_of(criteria_of(request, 0).secrets, [&](const RulePattern& pattern) {
    return pattern.matches(rule.antecedent, rule.consequent);
  });
}

bool hides(const HidingRequest& request, const Rows& release) {
  return std::ranges::none_of(brute_force_rules(release, stated(request).lowered_by(request.margin)),
                              [&](const Rule& rule) { return is_secret(request, rule); });
}

Count side_effects(const HidingRequest& request, const Rows& data, const Rows& release) {
  std::vector<Rule> changed;
  std::ranges::set_symmetric_difference(brute_force_rules(data, stated(request)),
                                        brute_force_rules(release, stated(request)), std::back_inserter(changed));
  return std::ranges::count_if(changed, [&](const Rule& rule) { return !is_secret(request, rule); });
}

Count count_edits(const Rows& data, const Rows& release) {
  std::size_t edits = 0;
  for (std::size_t row = 0; row < data.size(); ++row) {
    edits += without(data[row], release[row]).size() + without(release[row], data[row]).size();
  }
  return Count(edits);
}

void check_against_mining(const HidingRequest& request, const Rows& data, const TrialResult& release) {
  CHECK(hides(request, release.rows));
  CHECK(release.account.convergence.back().side_effects == side_effects(request, data, release.rows));
  CHECK(release.account.convergence.back().edits == count_edits(data, release.rows));
  CHECK(std::ranges::none_of(release.rows, &Itemset::empty));
}

// Each cell tends to repeat the one before it, and a third value never follows a first.
Rows random_table(Random& random, Count rows, Item columns) {
  Rows table(rows);
  for (Itemset& row : table) {
    auto value = Item(random.below(2));
    for (Item column = 0; column < columns; ++column) {
      row.push_back(column * values_of_column + value);
      if (random.chance(0.5)) value = Item(random.below(value == 0 ? 2 : values_of_column));
    }
  }
  return table;
}

}  // namespace

TEST_CASE("the ledger's score equals that of mining afresh, on any number of ranks", "[ranks]") {
  for (std::uint64_t seed = 0; seed < 36; ++seed) {
    Random random({seed});
    const Rows data = random_rows(random, 60, 7, 0.45);
    HidingRequest request = random_request(random, data, 8, 3);
    if (request.secrets.empty()) continue;
    request.method = seed % 2 == 0 ? "cuckoo" : "gsa";
    if (seed % 3 == 0) request.edits = EditKinds::both;
    if (seed % 5 == 0) request.margin = {1, 10};
    request.literal = seed % 4 < 2;
    CAPTURE(seed);
    const TrialResult release = hide(world(), data, request);
    check_against_mining(request, data, release);
    CHECK(release.rows == hide({}, data, request).rows);
  }
}

TEST_CASE("a shared table of removals does not change the release", "[ranks]") {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Random random({seed});
    const Rows data = random_rows(random, 200, 8, 0.5);
    HidingRequest request = random_request(random, data, 20, 3);
    if (seed % 2 == 0) request.edits = EditKinds::both;
    CAPTURE(seed);
    request.tuning["table-bytes"] = "0";
    const Rows without_table = hide({}, data, request).rows;
    CHECK(without_table != data);
    request.tuning["table-bytes"] = "1000000";
    request.tuning["table-threads"] = "1";
    CHECK(hide(world(), data, request).rows == without_table);
  }
}

TEST_CASE("debts too large for the pool are paid in bulk, exactly and on any number of ranks", "[ranks]") {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random({seed});
    const bool table = seed % 3 == 0;
    Rows data = table ? random_table(random, 900, 5) : random_rows(random, 900, 7, 0.5);
    std::ranges::sort(data);
    HidingRequest request = random_request(random, data, 70, 3);
    if (request.secrets.empty()) continue;
    request.tuning["pool"] = "40";
    CAPTURE(seed);
    const TrialResult release = hide(world(), data, request, table);
    check_against_mining(request, data, release);
    CHECK(release.rows == hide({}, data, request, table).rows);
  }
}

TEST_CASE("replacing leaves no blank and no pair of values that the data lacks", "[ranks]") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random({seed});
    const Rows data = random_table(random, 120, 5);
    const HidingRequest request = random_request(random, data, 18, 2);
    CAPTURE(seed);
    const TrialResult release = hide(world(), data, request, true);
    check_against_mining(request, data, release);
    const auto seen = brute_force_itemsets(data, 1);
    CHECK(std::ranges::all_of(release.rows, [](const Itemset& row) { return row.size() == 5; }));
    CHECK(std::ranges::all_of(brute_force_itemsets(release.rows, 1),
                              [&](const auto& entry) { return entry.first.size() > 2 || seen.contains(entry.first); }));
  }
}

TEST_CASE("a rule that no replacement can hide is refused") {
  CHECK_THROWS_WITH(hide({}, rows_of("adg adg adg beh beh"), request_for({rule_of("a>d")}, 2, {1, 2}), true),
                    Catch::Matchers::StartsWith("no replacement can hide the sensitive rules on line 1"));
}

TEST_CASE("a replacement neither follows a stray row nor makes a rare value common") {
  HidingRequest request = request_for({rule_of("a>d")}, 250, {1, 2});
  Rows data(300, items_of("adg"));
  data.resize(600, items_of("beh"));
  data.push_back(items_of("aeg"));
  data.push_back(items_of("afg"));
  CHECK_THROWS_WITH(hide({}, data, request, true), Catch::Matchers::StartsWith("no replacement can hide"));
  request.tuning["growth"] = "1000";
  const TrialResult release = hide({}, data, request, true);
  check_against_mining(request, data, release);
  CHECK(std::ranges::count(release.rows, items_of("aeg")) == 1);
}

TEST_CASE("a replacement may make an itemset frequent if nothing else will do") {
  Rows data = rows_of("beh beh adg adg adg adg adg adg adh aeg bdg");
  HidingRequest request = request_for({rule_of("b>eh")}, 2, {3, 10});
  request.margin = {1, 50};
  request.literal = false;
  request.frozen = items_of("abcgh");
  const TrialResult release = hide({}, data, request, true);
  CHECK(std::ranges::count(release.rows, items_of("bdh")) == 2);
}

TEST_CASE("a search on a sample of the rules hides as surely, on any number of ranks", "[ranks]") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random({seed});
    const Rows data = random_rows(random, 80, 9, 0.7);
    HidingRequest request = random_request(random, data, 10, 3);
    request.tuning["ledger-rules"] = "40";
    const TrialResult release = hide(world(), data, request);
    CHECK(hides(request, release.rows));
    CHECK(release.account.notes.size() == 1);
    CHECK(release.rows == hide({}, data, request).rows);
  }
}

TEST_CASE("many secrets are decoded in parts, exactly and on any number of ranks", "[ranks]") {
  Random random({1});
  const Rows data = random_rows(random, 300, 16, 0.3);
  std::vector<Rule> secrets;
  for (Item first = 0; first < 16; ++first) {
    for (Item second = 0; second < first; ++second) secrets.push_back({{first}, {second}});
  }
  HidingRequest request = request_for(secrets, 8, {1, 10});
  request.tuning["work"] = "2";
  const TrialResult release = hide(world(), data, request);
  check_against_mining(request, data, release);
  CHECK(release.rows == hide({}, data, request).rows);
}

TEST_CASE("the memory that a search is given changes nothing in its answer") {
  Random random({2});
  const Rows data = random_rows(random, 3000, 12, 0.7);
  HidingRequest request = request_for({rule_of("a>b"), rule_of("cd>e")}, 300, {2, 10});
  request.tuning["work"] = "4";
  const Rows with_plenty = hide({}, data, request).rows;
  request.limits.max_memory_megabytes = 12;
  CHECK(hide({}, data, request).rows == with_plenty);
}

TEST_CASE("a secret's edits are spread over short and long rows alike") {
  // Only the long rows hold other frequent itemsets with a and b, so the short ones are the cheap ones.
  Random random({3});
  Rows data(200, items_of("ab"));
  for (Itemset row : random_rows(random, 200, 8, 0.6)) {
    for (Item& item : row) item += 2;
    data.push_back(united(united(row, items_of("ab")), Itemset{Item(12 + random.below(14))}));
  }
  HidingRequest request = request_for({rule_of("a>b")}, 80, {7, 10});
  request.tuning.clear();
  request.effort = 0.05;
  request.margin = {1, 50};
  const auto short_share = [&] {
    const Rows release = hide({}, data, request).rows;
    const auto edited = [&](std::size_t first) {
      return double(count_edits(Rows(data.begin() + first, data.begin() + first + 200),
                                Rows(release.begin() + first, release.begin() + first + 200)));
    };
    return edited(0) / (edited(0) + edited(200));
  };
  request.tuning["spread-weight"] = "0";
  const double unspread = short_share();
  request.tuning.clear();
  CHECK(std::abs(short_share() - 0.5) < 0.15);
  CHECK(unspread > 0.7);
}

TEST_CASE("a cell that leaves a secret's item no alternative follows it, unless it is frozen", "[ranks]") {
  // Every g is a d, and every h an e.
  Rows data(60, items_of("adg"));
  data.resize(80, items_of("aeh"));
  data.resize(100, items_of("beh"));
  HidingRequest request = request_for({rule_of("a>d")}, 10, {7, 10});
  request.frozen = items_of("abc");
  const TrialResult release = hide(world(), data, request, true);
  check_against_mining(request, data, release);
  CHECK(std::set(release.rows.begin(), release.rows.end()) == std::set(data.begin(), data.end()));
  request.frozen = items_of("abcg");
  CHECK_THROWS_WITH(hide(world(), data, request, true), Catch::Matchers::StartsWith("no replacement can hide"));
}

TEST_CASE("no rule that a pattern matches holds, even one that edits would create") {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    Random random({seed});
    const Rows data = random_rows(random, 50, 6, 0.5);
    HidingRequest request = random_request(random, data, 6, 1);
    if (request.secrets.empty()) continue;
    RulePattern& pattern = request.secrets.front();
    pattern.named.antecedent.resize(seed % 2);
    pattern.open_antecedent = true;
    pattern.open_consequent = seed % 3 == 0;
    if (seed % 4 == 0) request.edits = EditKinds::both;
    CAPTURE(seed);
    check_against_mining(request, data, hide({}, data, request));
  }
}

TEST_CASE("more effort, or more kinds of edit, never gives a worse release") {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Random random({seed});
    const Rows data = random_rows(random, 150, 8, 0.55);
    HidingRequest request = random_request(random, data, 15, 5);
    Count least = std::numeric_limits<Count>::max();
    for (const double effort : {1.0, 2.0, 3.0}) {
      request.effort = effort;
      const Count harm = hide({}, data, request).account.convergence.back().side_effects;
      CHECK(harm <= least);
      least = harm;
    }
    request.edits = EditKinds::both;
    CHECK(hide({}, data, request).account.convergence.back().side_effects <= least);
  }
}

TEST_CASE("insertions are not chosen on the word of a sample of the rules") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random({seed});
    const Rows data = random_rows(random, 150, 8, 0.55);
    HidingRequest request = random_request(random, data, 15, 5);
    request.tuning["ledger-rules"] = "16";
    const Count by_removal = side_effects(request, data, hide({}, data, request).rows);
    request.edits = EditKinds::both;
    CHECK(side_effects(request, data, hide({}, data, request).rows) <= by_removal);
  }
}

TEST_CASE("kept rules survive and frozen items stay, or the clash is named") {
  const Rows data = rows_of("abc abcd abd abce ab acd bce cde bd ace");
  HidingRequest request = request_for({rule_of("a>b"), rule_of("e>c")}, 3, {7, 10});
  request.frozen = items_of("b");
  request.keep = {{.named = rule_of("c>a"), .line = 4}};
  const TrialResult release = hide({}, data, request);
  check_against_mining(request, data, release);
  CHECK(brute_force_rules(release.rows, stated(request)).contains(rule_of("c>a")));
  for (std::size_t row = 0; row < data.size(); ++row) CHECK(contains(data[row], 1) == contains(release.rows[row], 1));

  request.frozen = items_of("ce");
  CHECK_THROWS_WITH(hide({}, data, request),
                    Catch::Matchers::StartsWith("no allowed edits can hide the sensitive rules on line 2"));
  request.keep = {{.named = rule_of("a>b"), .line = 4}};
  CHECK_THROWS_WITH(
      hide({}, data, request),
      Catch::Matchers::StartsWith("the rule to keep on line 4 clashes with the sensitive rule on line 1"));
}

TEST_CASE("insertions can hide a rule whose items may not leave a row") {
  const Rows data = rows_of("ab ab ab ab c c c c c c c c");
  HidingRequest request = request_for({rule_of("a>b")}, 2, {7, 10});
  request.frozen = items_of("b");
  request.keep = {{.named = rule_of("b>a"), .line = 1}};
  request.thresholds.min_count = 4;
  CHECK_THROWS_WITH(hide({}, data, request), Catch::Matchers::StartsWith("no edits were found that keep"));
  request.edits = EditKinds::both;
  const TrialResult release = hide({}, data, request);
  check_against_mining(request, data, release);
  CHECK(side_effects(request, data, release.rows) == 0);
}

namespace {

// The least (side effects, edits) over every way of removing items that empties no row. Rows are bit masks.
class Enumeration {
 public:
  static constexpr unsigned sets = 16;

  Enumeration(const HidingRequest& request, const Rows& data) : thresholds_(stated(request)) {
    for (const Itemset& row : data) rows_.push_back(mask_of(row));
    for (const Rule& rule : brute_force_rules(data, thresholds_)) {
      const std::size_t place = mask_of(rule.whole()) * sets + mask_of(rule.antecedent);
      (is_secret(request, rule) ? secret_ : held_)[place] = true;
    }
    descend(0, 0);
  }

  std::array<Count, 2> least = {std::numeric_limits<Count>::max(), 0};

 private:
  static unsigned mask_of(const Itemset& items) {
    unsigned mask = 0;
    for (const Item item : items) mask |= 1U << item;
    return mask;
  }

  void descend(std::size_t row, Count edits) {
    if (row == rows_.size()) return judge(edits);
    for (unsigned kept = rows_[row]; kept != 0; kept = (kept - 1) & rows_[row]) {
      for (unsigned set = kept; set != 0; set = (set - 1) & kept) ++counts_[set];
      descend(row + 1, edits + std::popcount(rows_[row] ^ kept));
      for (unsigned set = kept; set != 0; set = (set - 1) & kept) --counts_[set];
    }
  }

  void judge(Count edits) {
    Count harm = 0;
    for (unsigned whole = 1; whole < sets; ++whole) {
      for (unsigned part = (whole - 1) & whole; part != 0; part = (part - 1) & whole) {
        const bool holds =
            counts_[whole] >= thresholds_.min_count && thresholds_.confidence.reached_by(counts_[whole], counts_[part]);
        if (holds && secret_[whole * sets + part]) return;
        harm += Count(holds != held_[whole * sets + part]);
      }
    }
    least = std::min(least, {harm, edits});
  }

  Thresholds thresholds_;
  std::vector<unsigned> rows_;
  std::array<Count, sets> counts_{};
  std::array<bool, sets * sets> held_{};
  std::array<bool, sets * sets> secret_{};
};

double ways_to_edit(const Rows& rows) {
  double ways = 1;
  for (const Itemset& row : rows) ways *= (1U << row.size()) - 1;
  return ways;
}

}  // namespace

TEST_CASE("on tiny databases the default finds the optimum") {
  constexpr int cases = 60;
  int tried = 0;
  int optimal = 0;
  for (std::uint64_t seed = 0; tried < cases; ++seed) {
    Random random({seed});
    const Rows data = random_rows(random, Count(6 + seed % 3), 4, 0.55);
    HidingRequest request = random_request(random, data, 2, 1 + seed % 2);
    if (request.secrets.empty() || ways_to_edit(data) > 1e5) continue;
    request.tuning.clear();
    const ConvergencePoint found = hide({}, data, request).account.convergence.back();
    ++tried;
    optimal += int(std::array{found.side_effects, found.edits} == Enumeration(request, data).least);
  }
  CHECK(optimal >= cases * 95 / 100);
}
