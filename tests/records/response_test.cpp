#include <algorithm>
#include <cmath>

#include "mining/counting.hpp"
#include "records/estimates.hpp"
#include "support/catch.hpp"
#include "support/examples.hpp"
#include "support/world.hpp"

namespace ruleveil::test {
namespace {

using namespace records;

Database randomized(const Communicator& ranks, const Database& data, Fraction keep, unsigned char seed) {
  return {data.dictionary, ResponseModel(ranks, data, keep).randomized(SecretKey{seed}), data.columns};
}

// Columns abc, with missing cells, and de; the second depends on the first.
Database two_columns(const Communicator& ranks) {
  Rows rows;
  for (int copy = 0; copy < 100; ++copy) {
    for (const Itemset& row : rows_of("ad ad ad ad ae be be cd ce d")) rows.push_back(row);
  }
  Database table = database_of(ranks, rows);
  table.dictionary = Dictionary({"a", "b", "c", "d", "e"});
  table.columns = {{"first", "second"}, {0, 0, 0, 1, 1}};
  return table;
}

// Over many releases, the mean estimate must be the truth, and the stated error must be the estimates' spread.
void check_estimates(const Database& data, Fraction keep, const Itemset& itemset) {
  constexpr int runs = 200;
  const Communicator alone;
  const auto truth = double(count_itemsets(alone, data.rows, {&itemset, 1}).front());
  double errors = 0;
  double squares = 0;
  double variances = 0;
  for (int run = 0; run < runs; ++run) {
    const Database release = randomized(alone, data, keep, run);
    Estimator estimator(alone, release, keep);
    estimator.mine(50, {.max_length = std::ssize(itemset)});
    const Estimate estimate = estimator.estimate_of(itemset);
    errors += estimate.count - truth;
    squares += (estimate.count - truth) * (estimate.count - truth);
    variances += estimate.standard_error * estimate.standard_error;
  }
  CHECK(std::abs(errors) < 4 * std::sqrt(variances));
  CHECK(squares / variances == Approx(1).margin(4 * std::sqrt(2.0 / runs)));
}

}  // namespace

TEST_CASE("the worked example's expected release gives back the true count") {
  Rows rows(186, items_of("ab"));
  rows.insert(rows.end(), 154, items_of("a"));
  rows.insert(rows.end(), 154, items_of("b"));
  rows.insert(rows.end(), 506, items_of("z"));
  const Database release = database_of(Communicator(), rows);
  Estimator estimator(Communicator(), release, {9, 10});
  const ItemsetTable frequent = estimator.mine(100, {});
  CHECK(ItemsetIndex(frequent).count_of(items_of("ab")) == 200);
  CHECK(estimator.estimate_of(items_of("a")).count == Approx(300));
  CHECK(estimator.estimate_of(items_of("a")).standard_error == Approx(11.86).margin(0.01));
  CHECK(ResponseModel(Communicator(), release, {9, 10}).privacy_loss() == Approx(std::log(9)));
}

TEST_CASE("keeping every cell is exact", "[ranks]") {
  Random random({1});
  const Rows rows = random_rows(random, 80, 6, 0.5);
  const Database release = randomized(world(), database_of(world(), rows), {1, 1}, 1);
  CHECK(gathered(world(), release.rows) == rows);
  Estimator estimator(world(), release, {1, 1});
  const ItemsetTable frequent = estimator.mine(5, {});
  const auto truth = brute_force_itemsets(rows, 5);
  CHECK(frequent.size() == std::ssize(truth));
  for (const auto& [itemset, count] : truth) {
    CHECK(ItemsetIndex(frequent).count_of(itemset) == count);
    CHECK(estimator.estimate_of(itemset).standard_error == 0);
  }
}

TEST_CASE("estimates are unbiased, and as far off as they say") {
  Rows baskets(300, items_of("abc"));
  baskets.insert(baskets.end(), 200, items_of("a"));
  baskets.insert(baskets.end(), 500, items_of("z"));
  for (const std::string_view items : {"z", "ab", "abc"}) {
    check_estimates(database_of(Communicator(), baskets), {9, 10}, items_of(items));
  }
  for (const std::string_view items : {"b", "ad"})
    check_estimates(two_columns(Communicator()), {7, 10}, items_of(items));
}

TEST_CASE("one key gives one release on any number of ranks, with one value a column", "[ranks]") {
  const Database table = two_columns(world());
  const Rows release = gathered(world(), randomized(world(), table, {6, 10}, 3).rows);
  CHECK(release == gathered(Communicator(), randomized(Communicator(), two_columns(Communicator()), {6, 10}, 3).rows));
  const auto is_row_of_table = [](const Itemset& row) {
    return row.back() >= 3 && (row.size() == 1 || (row.size() == 2 && row[0] < 3));
  };
  CHECK(std::ranges::all_of(release, is_row_of_table));
  CHECK(ResponseModel(world(), table, {6, 10}).privacy_loss() == Approx(std::log(0.6 * 3 / 0.4)));
}

}  // namespace ruleveil::test
