#include "audit/audit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "audit/halves.hpp"
#include "audit/marks.hpp"
#include "hiding/verification.hpp"
#include "support/catch.hpp"
#include "support/examples.hpp"
#include "support/world.hpp"

namespace ruleveil::test {
namespace {

const StatedThresholds thresholds{.support = Fraction{1, 10}, .confidence = Fraction{1, 2}};

Audit audited(const Rows& data, const Rows& release, const std::vector<std::string>& secrets,
              const Communicator& ranks = world(), const NearMissBudget& budget = {}) {
  Runtime runtime = runtime_on(ranks);
  Criteria criteria{.thresholds = thresholds};
  for (const std::string& secret : secrets) criteria.secrets.push_back({.named = rule_of(secret)});
  const Database before = database_of(ranks, data);
  const Database after = database_of(ranks, release);
  return audit_release(runtime, before, after, criteria, verify_release(runtime, before, after, criteria), budget);
}

Rows repeated(const std::vector<std::pair<std::string, Count>>& kinds) {
  Rows rows;
  for (const auto& kind : kinds) rows.insert(rows.end(), kind.second, items_of(kind.first));
  return rows;
}

// Independent items, with a and b, c and d, e and f, and g, h and i also bought together.
Rows baskets() {
  Random random({5});
  Rows rows(4000);
  for (Itemset& row : rows) {
    const double density = 0.05 + 0.4 * random.uniform();
    for (Item item = 0; item < 26; ++item) {
      if (random.chance(item < 9 ? density / 4 : density)) row.push_back(item);
    }
    for (const char* group : {"ab", "cd", "ef", "ghi"}) {
      if (random.chance(0.13)) row = united(row, items_of(group));
    }
  }
  return rows;
}

// Takes the last item from the first rows that hold the itemset, until so many are left.
void thin_out(Rows& rows, std::string_view letters, Count left) {
  const Itemset itemset = items_of(letters);
  Count count = std::ranges::count_if(rows, [&](const Itemset& row) { return contains_all(row, itemset); });
  for (Itemset& row : rows) {
    if (count == left || !contains_all(row, itemset)) continue;
    std::erase(row, itemset.back());
    --count;
  }
}

TEST_CASE("the chance in a half is that of all halves there are") {
  constexpr int rows = 14;
  const RuleCounts counts = GENERATE(RuleCounts{0, 0}, RuleCounts{3, 3}, RuleCounts{3, 8}, RuleCounts{5, 14});
  const Fraction confidence = GENERATE(Fraction{0, 1}, Fraction{1, 2}, Fraction{1, 1});
  const Thresholds in_half{2, confidence};
  double halves = 0;
  double showing = 0;
  for (unsigned half = 0; half < 1U << rows; ++half) {
    if (std::popcount(half) != rows / 2) continue;
    const auto among_first = [&](Count size) { return Count(std::popcount(half & ((1U << size) - 1))); };
    ++halves;
    showing += double(in_half.holds({among_first(counts.whole), among_first(counts.antecedent)}));
  }
  CHECK(chance_in_half(counts, rows, {.min_count = 4, .confidence = confidence}) == Approx(showing / halves));
}

TEST_CASE("a rule one standard error deep shows in a sixth of the halves") {
  constexpr Count rows = 20'000'000;
  CHECK(chance_in_half({2'000'000 - 1342, 2'500'000}, rows, thresholds) == Approx(0.159).margin(0.002));
  CHECK(chance_in_half({4'500'000 - 1500, 9'000'000}, rows, thresholds) == Approx(0.159).margin(0.002));
}

TEST_CASE("secrets that all miss by one row are singled out by depth", "[ranks]") {
  const Rows data = baskets();
  Rows release = data;
  for (const char* secret : {"ab", "cd", "ef"}) thin_out(release, secret, 399);
  const Audit audit = audited(data, release, {"a>b", "c>d", "e>f"});
  for (const AuditedRule& rule : audit.rules) {
    CHECK(rule.is_singled_out(Suspicion::depth));
    CHECK(rule.standings[Suspicion::depth]->rank == 1);
    CHECK(rule.shows_in_halves());
    CHECK(rule.is_still_associated);
  }
}

TEST_CASE("a secret is singled out by short rows only if those were edited", "[ranks]") {
  Rows data = baskets();
  const bool shortest_first = GENERATE(false, true);
  if (shortest_first) std::ranges::stable_sort(data, {}, &Itemset::size);
  Rows release = data;
  thin_out(release, "ab", 380);
  const Standing standing = *audited(data, release, {"a>b"}).rules[0].standings[Suspicion::short_rows];
  CHECK((standing.score > 5) == shortest_first);
  if (shortest_first) CHECK(standing.is_singled_out);
  const Standing alone = *audited(data, release, {"a>b"}, Communicator()).rules[0].standings[Suspicion::short_rows];
  CHECK(std::pair(standing.rank, standing.score) == std::pair(alone.rank, alone.score));
}

TEST_CASE("a secret is ranked by usual depth only if it lies there", "[ranks]") {
  const Rows data = repeated({{"ab", 300}, {"a", 100}, {"b", 100}, {"c", 500}});
  const auto standing = [&](Count left) {
    Rows release = data;
    thin_out(release, "ab", left);
    return audited(data, release, {"a>b"}).rules[0].standings[Suspicion::usual_depth];
  };
  CHECK_FALSE(standing(195));
  CHECK(standing(180)->score == Approx(std::log2(1.8)));
  CHECK(standing(180)->is_singled_out);
  CHECK_FALSE(standing(160));
}

TEST_CASE("a dent and a shorter rule give a secret away", "[ranks]") {
  const Rows data = repeated({{"abc", 200}, {"ab", 50}, {"ac", 200}, {"bc", 200}, {"a", 50}, {"b", 50}, {"c", 200}});
  Rows release = data;
  thin_out(release, "abc", 110);
  const AuditedRule rule = audited(data, release, {"ab>c"}).rules[0];
  const double expected = (310.0 * 310 / 710 + 2 * 310.0 * 250 / 500) / 3;
  CHECK(rule.standings[Suspicion::dent]->score == Approx((expected - 110) / std::sqrt(expected)));
  CHECK(rule.is_singled_out(Suspicion::dent));
  CHECK(rule.prediction->from == std::vector{rule_of("a>c")});
  CHECK(rule.prediction->counts == RuleCounts{155, 250});
  CHECK(rule.prediction->holds);
}

TEST_CASE("a chain of rules predicts a secret", "[ranks]") {
  const Rows data = repeated({{"abc", 100}, {"bc", 300}, {"d", 100}});
  Rows release = data;
  thin_out(release, "ac", 40);
  const Prediction prediction = *audited(data, release, {"a>c"}).rules[0].prediction;
  CHECK(prediction.from == std::vector{rule_of("a>b"), rule_of("b>c")});
  CHECK(prediction.counts == RuleCounts{85, 100});
}

TEST_CASE("gaps and double values in a hidden column are marks, and replacements are not", "[ranks]") {
  const Rows data = repeated({{"ac", 80}, {"ad", 20}, {"bc", 30}, {"bd", 70}});
  const auto marks_with = [&](const std::string& edited) {
    return audited(data, repeated({{edited, 35}, {"ac", 45}, {"ad", 20}, {"bc", 30}, {"bd", 70}}), {"a>c"}).marks;
  };
  CHECK(marks_with("ad").empty());
  for (const auto& edit : {std::pair("a", Mark::Kind::gap), std::pair("acd", Mark::Kind::two_values)}) {
    const std::vector<Mark> marks = marks_with(edit.first);
    REQUIRE(marks.size() == 1);
    CHECK(std::tuple(marks[0].kind, marks[0].column, marks[0].after) == std::tuple(edit.second, "{c, d}", 35));
  }
}

TEST_CASE("a few new gaps among many old ones point at nothing") {
  CHECK_FALSE(points_at_edits({.before = 100, .after = 110}, 1000, 1000));
  CHECK_FALSE(points_at_edits({.before = 100, .after = 200}, 1000, 2000));
  CHECK_FALSE(points_at_edits({.before = 0, .after = 1000}, 1000, 1000));
  CHECK(points_at_edits({.before = 100, .after = 200}, 1000, 1000));
  CHECK(points_at_edits({.before = 0, .after = 1}, 1000, 1000));
}

TEST_CASE("rows below the data's least length and impossible combinations are found", "[ranks]") {
  const Rows data = repeated({{"ab", 300}, {"bc", 200}, {"cd", 300}, {"bde", 100}, {"ce", 100}, {"de", 100}});
  Rows release = data;
  thin_out(release, "ab", 295);
  const Audit audit = audited(data, release, {"a>b"});
  REQUIRE(audit.marks.size() == 1);
  CHECK(audit.marks[0].after == 5);
  REQUIRE(audit.new_combinations.size() == 1);
  const NewCombination& found = audit.new_combinations[0];
  CHECK(std::tuple(found.present, found.other, found.is_other_present, found.rows) == std::tuple(0, 1, false, 5));
}

TEST_CASE("on dense data the search gives up length, and then gives up", "[ranks]") {
  const Rows data = repeated({{"abcdefghijkl", 9}, {"mn", 91}});
  const auto search = [&](Count most) { return audited(data, data, {"a>b"}, world(), {.most_itemsets = most}).search; };
  CHECK_FALSE(search(5000)->max_length);
  CHECK(search(1000)->max_length == 4);
  CHECK(search(1000)->itemsets == 66 + 220 + 495);
  CHECK(search(100)->reach == Fraction{19, 20});
  CHECK_FALSE(search(2));
}

}  // namespace
}  // namespace ruleveil::test
