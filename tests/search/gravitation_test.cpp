#include "search/gravitation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "support/catch.hpp"

namespace ruleveil {

TEST_CASE("masses and accelerations follow the worked example") {
  const Swarm swarm = resting_swarm({{1}, {2}, {3}});
  const std::vector<double> masses = masses_of(std::vector<double>{1, 4, 9});
  const std::vector<double> expected_masses = {8.0 / 13, 5.0 / 13, 0};
  const std::vector<double> expected_accelerations = {5.0 / 13, -8.0 / 13, -1};
  for (Count agent = 0; agent < 3; ++agent) {
    CHECK(masses[agent] == Approx(expected_masses[agent]));
    const auto acceleration = acceleration_of(swarm, agent, masses, {1, 3, 0}, Space::real, [] { return 1.0; });
    CHECK(acceleration[0] == Approx(expected_accelerations[agent]));
  }
}

TEST_CASE("agents of equal cost weigh the same, and coinciding ones stay put") {
  const std::vector<double> costs = {7, 7};
  CHECK(masses_of(costs) == std::vector<double>{0.5, 0.5});
  Swarm swarm = resting_swarm({{0.25}, {0.25}});
  move_in_box(swarm, costs, {100, 2, 1}, {});
  CHECK(swarm.positions[0][0] == 0.25);
}

TEST_CASE("gravitational search finds the bottom of a sphere") {
  const Box box{-100, 100};
  Random random({1});
  std::vector positions(30, std::vector<double>(5));
  for (auto& position : positions) std::ranges::generate(position, [&] { return 200 * random.uniform() - 100; });
  Swarm swarm = resting_swarm(positions);
  double best = HUGE_VAL;
  for (std::uint64_t iteration = 0; iteration < 300; ++iteration) {
    std::vector<double> costs;
    costs.reserve(swarm.positions.size());
    for (const auto& at : swarm.positions) costs.push_back(std::inner_product(at.begin(), at.end(), at.begin(), 0.0));
    best = std::min(best, std::ranges::min(costs));
    const double elapsed = double(iteration) / 300;
    move_in_box(swarm, costs, {decayed_gravity(100, 20, elapsed), attractor_count(30, elapsed), iteration}, box);
  }
  CHECK(best < 1e-10);
}

TEST_CASE("a bit flips with probability |tanh v|") {
  constexpr int bits = 20000;
  Swarm swarm = resting_swarm({std::vector(bits, 1.0)});
  const std::vector<double> costs = {0};
  move_bits(swarm, costs, {1, 1, 1});
  CHECK(std::ranges::count(swarm.positions[0], 1.0) == bits);

  // A uniform share of the velocity is kept, and the mean of tanh over (0, 1) is ln cosh 1.
  swarm.velocities[0].assign(bits, -1);
  move_bits(swarm, costs, {1, 1, 2});
  const double flipped = double(std::ranges::count(swarm.positions[0], 0.0)) / bits;
  CHECK(flipped == Approx(std::log(std::cosh(1.0))).margin(4 * 0.5 / std::sqrt(bits)));
}

}  // namespace ruleveil
