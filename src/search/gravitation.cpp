#include "search/gravitation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/random.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

constexpr double fastest_bit = 6;
constexpr double last_attractor_share = 0.02;

double draw_in(Box box, Random& random) { return box.low + (box.high - box.low) * random.uniform(); }

std::vector<Count> heaviest(std::span<const double> masses, Count wanted) {
  std::vector<Count> agents(masses.size());
  std::iota(agents.begin(), agents.end(), 0);
  std::ranges::stable_sort(agents, [&](Count first, Count second) { return masses[first] > masses[second]; });
  agents.resize(std::min(wanted, Count(agents.size())));
  return agents;
}

// R + ε: the Euclidean distance, or the share of bits that differ.
double softened_distance(std::span<const double> first, std::span<const double> second, Space space) {
  double squares = 0;
  for (std::size_t axis = 0; axis < first.size(); ++axis) {
    squares += (first[axis] - second[axis]) * (first[axis] - second[axis]);
  }
  if (space == Space::binary) return (squares + 1) / double(first.size());
  return std::sqrt(squares) + std::numeric_limits<double>::epsilon();
}

using Advance = std::function<void(double& position, double& velocity, Random& random)>;

void move(Swarm& swarm, std::span<const double> costs, const Pull& pull, Space space, const Advance& advance) {
  const std::vector<double> masses = masses_of(costs);
  std::vector<std::vector<double>> moved = swarm.positions;
  parallel_for(Count(moved.size()), [&](Count agent, int) {
    Random random({pull.key, std::uint64_t(agent)});
    const auto acceleration = acceleration_of(swarm, agent, masses, pull, space, [&] { return random.uniform(); });
    for (std::size_t axis = 0; axis < acceleration.size(); ++axis) {
      double& velocity = swarm.velocities[agent][axis];
      velocity = random.uniform() * velocity + acceleration[axis];
      advance(moved[agent][axis], velocity, random);
    }
  });
  swarm.positions = std::move(moved);
}

}  // namespace

Swarm resting_swarm(std::vector<std::vector<double>> positions) {
  Swarm swarm{std::move(positions), {}};
  for (const auto& position : swarm.positions) swarm.velocities.emplace_back(position.size(), 0.0);
  return swarm;
}

double decayed_gravity(double initial, double decay, double elapsed) { return initial * std::exp(-decay * elapsed); }

Count attractor_count(Count agents, double elapsed) {
  return std::max<Count>(1, std::llround(double(agents) * (1 - (1 - last_attractor_share) * elapsed)));
}

std::vector<double> masses_of(std::span<const double> costs) {
  const auto extremes = std::ranges::minmax(costs);
  const double spread = extremes.max - extremes.min;
  std::vector<double> masses;
  for (const double cost : costs) masses.push_back(spread == 0 ? 1 : (extremes.max - cost) / spread);
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
  for (double& mass : masses) mass /= total;
  return masses;
}

std::vector<double> acceleration_of(const Swarm& swarm, Count agent, std::span<const double> masses, const Pull& pull,
                                    Space space, const std::function<double()>& draw) {
  const std::vector<double>& here = swarm.positions[agent];
  std::vector<double> acceleration(here.size());
  for (const Count attractor : heaviest(masses, pull.attractors)) {
    const std::vector<double>& there = swarm.positions[attractor];
    // The agent's own mass cancels, and dividing by it would fail for the dearest agent.
    const double strength = pull.gravity * masses[attractor] / softened_distance(here, there, space);
    for (std::size_t axis = 0; axis < here.size(); ++axis) {
      if (there[axis] != here[axis]) acceleration[axis] += draw() * strength * (there[axis] - here[axis]);
    }
  }
  return acceleration;
}

void move_in_box(Swarm& swarm, std::span<const double> costs, const Pull& pull, Box box) {
  move(swarm, costs, pull, Space::real, [box](double& position, double& velocity, Random& random) {
    position += velocity;
    if (position < box.low || position > box.high) position = draw_in(box, random);
  });
}

void move_bits(Swarm& swarm, std::span<const double> costs, const Pull& pull) {
  move(swarm, costs, pull, Space::binary, [](double& bit, double& velocity, Random& random) {
    velocity = std::clamp(velocity, -fastest_bit, fastest_bit);
    if (velocity != 0 && random.chance(std::abs(std::tanh(velocity)))) bit = 1 - bit;
  });
}

}  // namespace ruleveil
