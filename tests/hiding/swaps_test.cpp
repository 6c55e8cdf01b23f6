#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "hiding/erasure.hpp"
#include "hiding/trial.hpp"
#include "support/catch.hpp"
#include "support/world.hpp"

namespace ruleveil::test {
namespace {

// A table has one stratum.
double plain_association(const Rows& rows, const Rule& tie, bool is_table = false) {
  std::map<int, std::array<double, 4>> strata;
  for (const Itemset& row : rows) {
    const bool first = contains_all(row, tie.antecedent);
    const bool second = contains_all(row, tie.consequent);
    auto& [all, firsts, seconds, both] =
        strata[is_table ? 0 : int(2 * std::log2(1 + double(without(row, tie.whole()).size())))];
    all += 1;
    firsts += double(first);
    seconds += double(second);
    both += double(first && second);
  }
  double excess = 0;
  double variance = 0;
  for (const auto& [stratum, counts] : strata) {
    const auto [all, firsts, seconds, both] = counts;
    if (all < 2) continue;
    excess += both - firsts * seconds / all;
    variance += firsts * seconds * (all - firsts) * (all - seconds) / (all * all * (all - 1));
  }
  return excess / std::sqrt(std::max(variance, 1.0));
}

std::map<Item, Count> totals_of(const Rows& rows) {
  std::map<Item, Count> totals;
  for (const Itemset& row : rows) {
    for (const Item item : row) ++totals[item];
  }
  return totals;
}

// Baskets of twelve items in which b comes with a, e with c and d, and g shuns f.
Trial tied_baskets(Random& random, Count size) {
  Rows rows(size);
  for (Itemset& row : rows) {
    row = {Item(7 + random.below(5))};
    for (Item item = 0; item < 12; ++item) {
      if (random.chance(0.25)) row.push_back(item);
    }
    normalize(row);
    if (contains(row, 0) && random.chance(0.7)) row = united(row, items_of("b"));
    if (contains_all(row, items_of("cd")) && random.chance(0.8)) row = united(row, items_of("e"));
    if (contains(row, 5) && random.chance(0.9)) row = without(row, items_of("g"));
  }
  Trial trial(rows, {rule_of("a>b"), rule_of("cd>e"), rule_of("f>g")}, size / 12, {3, 5});
  trial.request.effort = 0.01;
  trial.request.seed = random.next();
  return trial;
}

// Four columns of three values, a to c and so on. The second follows the first.
Trial tied_table(Random& random, Count size) {
  Rows rows(size);
  for (Itemset& row : rows) {
    for (Item column = 0; column < 4; ++column) row.push_back(3 * column + Item(random.below(3)));
    if (random.chance(0.6)) row[1] = 3 + row[0];
  }
  Trial trial(rows, {rule_of("a>d")}, size / 10, {3, 5});
  trial.columns.names = {"first", "second", "third", "fourth", "unused"};
  for (Item item = 0; item < 26; ++item) trial.columns.of_item.push_back(std::min<Item>(item / 3, 4));
  trial.request.effort = 0.01;
  trial.request.seed = random.next();
  return trial;
}

}  // namespace

TEST_CASE("ties are counted as a plain count has them", "[ranks]") {
  Random random({1});
  const std::vector<Rule> ties = {rule_of("a>b"), rule_of("a>c"), rule_of("ab>cd"), rule_of("d>ae"), rule_of("a>z")};
  const auto count_in = [&](const Rows& rows, bool is_table) {
    const Partition own = database_of(world(), rows).rows;
    return TieCounts(world(), own.size(), [&](Count row) { return own[row]; }, std::vector(26, is_table), ties, {});
  };
  for (int trial = 0; trial < 20; ++trial) {
    const Rows rows = random_rows(random, 1 + Count(random.below(200)), 12, 0.4);
    TieCounts counts = count_in(rows, false);
    CHECK(std::abs(count_in(rows, true).association(2).in_errors() - plain_association(rows, ties[2], true)) < 1e-9);
    const Rows more = random_rows(random, 30, 20, 0.8);
    for (std::size_t tie = 0; tie < ties.size(); ++tie)
      CHECK(std::abs(counts.association(tie).in_errors() - plain_association(rows, ties[tie])) < 1e-9);
    counts += count_in(more, false);
    Rows all = rows;
    all.insert(all.end(), more.begin(), more.end());
    CHECK(std::abs(counts.association(0).in_errors() - plain_association(all, ties[0])) < 1e-9);
  }
}

TEST_CASE("the bound of many ties is that of chance") {
  CHECK(chance_bound(1) == 2);
  CHECK(chance_bound(10) == 2.84);
  CHECK(chance_bound(4000) == 4.39);
}

TEST_CASE("erasing by swaps keeps every total, on any number of ranks", "[ranks]") {
  Random random({2});
  for (int round = 0; round < 8; ++round) {
    Trial trial = round % 2 == 0 ? tied_baskets(random, 300 + 150 * round) : tied_table(random, 300 + 150 * round);
    trial.request.erase = true;
    // Larger data is edited in many pools at once.
    if (round >= 4) trial.request.tuning["pool"] = "400";
    const std::string method = round % 3 == 0 ? "gsa" : "cuckoo";
    const Rows release = run_trial(trial, method, world()).rows;
    CHECK(std::abs(plain_association(trial.rows, trial.secrets.front(), round % 2 == 1)) > 4);
    for (const Rule& secret : trial.secrets)
      CHECK(std::abs(plain_association(release, secret, !trial.columns.names.empty())) <= 2);
    CHECK(totals_of(release) == totals_of(trial.rows));
    CHECK(std::ranges::none_of(release, &Itemset::empty));
    CHECK(release == run_trial(trial, method).rows);
  }
}

TEST_CASE("a tie can be erased by any kind of edit") {
  Random random({3});
  for (const EditKinds edits : {EditKinds::remove, EditKinds::both, EditKinds::replace}) {
    Trial trial = edits == EditKinds::replace ? tied_table(random, 600) : tied_baskets(random, 600);
    trial.request.erase = true;
    trial.request.edits = edits;
    const Rows release = run_trial(trial, "cuckoo").rows;
    for (const Rule& secret : trial.secrets)
      CHECK(std::abs(plain_association(release, secret, !trial.columns.names.empty())) <= 2);
    for (std::size_t row = 0; row < release.size(); ++row) {
      if (edits == EditKinds::remove) CHECK(contains_all(trial.rows[row], release[row]));
      if (edits == EditKinds::replace) CHECK(release[row].size() == 4);
    }
  }
}

TEST_CASE("erased ties end on both sides of chance") {
  Random random({4});
  std::vector<double> ends;
  for (int round = 0; round < 16; ++round) {
    Trial trial = tied_baskets(random, 400);
    trial.request.erase = true;
    ends.push_back(plain_association(run_trial(trial, "cuckoo").rows, trial.secrets.front()));
  }
  CHECK(std::ranges::min(ends) < -0.5);
  CHECK(std::ranges::max(ends) > 0.5);
  CHECK(std::abs(std::reduce(ends.begin(), ends.end())) / double(ends.size()) < 0.75);
}

TEST_CASE("swaps hide a rule by the thresholds and keep each group's totals", "[ranks]") {
  Random random({5});
  for (int round = 0; round < 6; ++round) {
    Trial trial = round % 2 == 0 ? tied_baskets(random, 900) : tied_table(random, 900);
    trial.request.edits = EditKinds::swap;
    if (round >= 4) trial.request.tuning["pool"] = "300";
    const auto run_on = [&](const Communicator& ranks) {
      const auto [begin, end] = ranks.share_of(std::ssize(trial.rows));
      trial.request.within.emplace();
      for (Count row = begin; row < end; ++row) trial.request.within->push_back(row % 3);
      return run_trial(trial, "cuckoo", ranks);
    };
    const TrialResult release = run_on(world());
    CHECK(is_certain({trial.rows, trial.rows}, trial.secrets.front(), trial.thresholds_for(trial.rows)));
    for (const Rule& secret : trial.secrets)
      CHECK_FALSE(is_certain(release, secret, trial.thresholds_for(release.rows)));
    std::array<std::array<Rows, 3>, 2> groups;
    for (std::size_t row = 0; row < trial.rows.size(); ++row) {
      groups[0][row % 3].push_back(trial.rows[row]);
      groups[1][row % 3].push_back(release.rows[row]);
    }
    for (std::size_t group = 0; group < 3; ++group) CHECK(totals_of(groups[0][group]) == totals_of(groups[1][group]));
    CHECK(release.rows == run_on({}).rows);
  }
}

TEST_CASE("a swap gives no row a pair of values that the data lacks") {
  Random random({8});
  Trial trial = tied_table(random, 900);
  // The last column's first value goes only with a.
  for (Itemset& row : trial.rows) row[3] = row[3] == 9 && row[0] != 0 ? 10 : row[3];
  trial.request.frozen = items_of("def");
  const Rows release = run_trial(trial, "cuckoo").rows;
  CHECK(release != trial.rows);
  CHECK(totals_of(release) == totals_of(trial.rows));
  CHECK(rows_holding(release, items_of("aj")) == rows_holding(release, items_of("j")));
}

TEST_CASE("a frozen item is not swapped, and a tie of frozen items is refused") {
  Random random({6});
  Trial trial = tied_baskets(random, 500);
  trial.request.erase = true;
  trial.request.frozen = items_of("ace");
  const Rows release = run_trial(trial, "cuckoo").rows;
  for (std::size_t row = 0; row < release.size(); ++row)
    CHECK(without(trial.request.frozen, release[row]) == without(trial.request.frozen, trial.rows[row]));
  trial.request.frozen = items_of("ab");
  CHECK_THROWS_AS(run_trial(trial, "cuckoo"), Error);
}

TEST_CASE("a tie is erased over the releases that were sent as well") {
  Random random({7});
  Trial trial = tied_baskets(random, 600);
  trial.secrets.resize(1);
  trial.request.erase = true;
  Rows all;
  std::deque<Database> sent;
  for (int month = 0; month < 8; ++month) {
    trial.rows = tied_baskets(random, 600).rows;
    const Rows release = run_trial(trial, "cuckoo").rows;
    all.insert(all.end(), release.begin(), release.end());
    for (int first = 0; first <= month; ++first)
      CHECK(std::abs(plain_association({all.begin() + 600L * first, all.end()}, trial.secrets.front())) <= 2);
    trial.request.sent.push_back(&sent.emplace_back(database_of({}, release)).rows);
  }
}

}  // namespace ruleveil::test
