#include "selection/subset_search.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "search/gravitation.hpp"

namespace ruleveil::selection {
namespace {

constexpr Count agents = 30;
constexpr Count iterations = 300;
constexpr double initial_gravity = 0.8;  // the publication uses the first cohesion threshold
constexpr double extra_swap_rate = 0.2;
constexpr double least_gain = 1e-9;

// Clears and sets random bits until exactly `size` are set, and returns those.
Subset repair(std::vector<double>& bits, Count size, Random& random) {
  Subset inside;
  Subset outside;
  for (Count place = 0; place < std::ssize(bits); ++place) (bits[place] == 1 ? inside : outside).push_back(place);
  const auto move_one = [&](Subset& from, Subset& to) {
    std::swap(from[random.below(from.size())], from.back());
    bits[from.back()] = 1 - bits[from.back()];
    to.push_back(from.back());
    from.pop_back();
  };
  while (std::ssize(inside) > size) move_one(inside, outside);
  if (random.chance(extra_swap_rate) && !inside.empty()) move_one(inside, outside);
  while (std::ssize(inside) < size) move_one(outside, inside);
  std::ranges::sort(inside);
  return inside;
}

// What each candidate adds to the members other than itself.
std::vector<double> contributions(const SubsetValue& value, const Subset& subset) {
  std::vector<double> added = value.merits;
  for (const Count member : subset) {
    for (Count other = 0; other < std::ssize(added); ++other) {
      if (other != member) added[other] -= value.penalties[member][other];
    }
  }
  return added;
}

}  // namespace

double SubsetValue::of(const Subset& subset) const {
  double value = 0;
  for (std::size_t first = 0; first < subset.size(); ++first) {
    value += merits[subset[first]];
    for (std::size_t second = 0; second < first; ++second) value -= penalties[subset[first]][subset[second]];
  }
  return value;
}

Subset search_subsets(const SubsetValue& value, Count size, std::uint64_t seed) {
  size = std::min(size, std::ssize(value.merits));
  Swarm swarm = resting_swarm(std::vector(agents, std::vector<double>(value.merits.size())));
  Subset best;
  double least_cost = HUGE_VAL;
  for (Count iteration = 0; iteration < iterations; ++iteration) {
    Random random({seed, std::uint64_t(iteration)});
    std::vector<double> costs;
    for (std::vector<double>& bits : swarm.positions) {
      Subset subset = repair(bits, size, random);
      costs.push_back(-value.of(subset));
      if (costs.back() >= least_cost) continue;
      least_cost = costs.back();
      best = std::move(subset);
    }
    const double elapsed = double(iteration) / iterations;
    const double gravity = decayed_gravity(initial_gravity, 1, elapsed);
    move_bits(swarm, costs, {gravity, attractor_count(agents, elapsed), random.next()});
  }
  return best;
}

Subset improved_by_swaps(const SubsetValue& value, Subset subset) {
  while (true) {
    const std::vector<double> added = contributions(value, subset);
    double best_gain = least_gain;
    Count* leaving = nullptr;
    Count entering = 0;
    for (Count outsider = 0; outsider < std::ssize(added); ++outsider) {
      if (std::ranges::binary_search(subset, outsider)) continue;
      for (Count& member : subset) {
        const double gain = added[outsider] + value.penalties[member][outsider] - added[member];
        if (gain <= best_gain) continue;
        best_gain = gain;
        leaving = &member;
        entering = outsider;
      }
    }
    if (leaving == nullptr) return subset;
    *leaving = entering;
    std::ranges::sort(subset);
  }
}

}  // namespace ruleveil::selection
