#include "ruleveil/solver.hpp"

#include "parallel/world.hpp"
#include "support/catch.hpp"

namespace ruleveil::test {

TEST_CASE("the library refuses a fraction out of range on every rank, and goes on working", "[ranks]") {
  if (!was_launched()) return;  // a lone process never starts MPI
  Solver solver(MPI_COMM_WORLD);
  const Database data = solver.adopt({{"a", "b"}, {"a", "b"}, {"a", "c"}});
  const std::vector<Rule> secrets = {{{0}, {1}}};
  const StatedThresholds thresholds{.support = Fraction{1, 3}, .confidence = Fraction{1, 2}};

  CHECK_THROWS_AS(solver.mine(data, {.support = Fraction{1, 0}, .confidence = Fraction{1, 2}}), Error);
  CHECK_THROWS_AS(solver.mine(data, {.support = Fraction{1, 3}, .confidence = Fraction{3, 2}}), Error);
  CHECK_THROWS_AS(solver.hide(data, thresholds, secrets, {.margin = {1, 1}}), Error);
  CHECK(solver.verify(data, data, thresholds, secrets).visible == 1);
  CHECK(solver.hide(data, thresholds, secrets, {.method = "dsr"}).findings.visible == 0);
}

}  // namespace ruleveil::test
