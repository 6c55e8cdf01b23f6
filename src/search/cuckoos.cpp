// Cuckoo optimisation (Rajabioun, 2011) over labelled choices: the best agents lay eggs within a shrinking radius,
// the worst eggs die, and survivors migrate towards the best.
#include <algorithm>
#include <cmath>

#include "search/population.hpp"

namespace ruleveil {
namespace {

Label pick(const std::vector<Label>& labels, Random& random) { return labels[random.below(labels.size())]; }

// Each egg ranks the labels its own way, so that dimensions which share one tend to choose alike.
Egg first_egg(Brood& brood, double freedom) {
  const std::uint64_t taste = brood.random.next();
  Egg egg;
  for (std::size_t dimension = 0; dimension < brood.alternatives.size(); ++dimension) {
    if (brood.random.chance(freedom)) continue;
    const auto liking = [&](Label label) { return hash_with(taste, label); };
    egg.choices.push_back({dimension, std::ranges::max(brood.alternatives[dimension], {}, liking)});
  }
  return egg;
}

// Changes one dimension, and perhaps those that can follow it to its new label or that shared its old one.
void add_change(const Agent& parent, Brood& brood, Egg& egg) {
  const std::size_t changed = brood.random.below(brood.alternatives.size());
  const Label old_label = parent.labels[changed];
  std::vector<Label> others = brood.alternatives[changed];
  std::erase(others, old_label);
  if (others.empty()) return;
  const Label new_label = pick(others, brood.random);
  const bool gather = brood.random.chance(0.4);
  const bool scatter = brood.random.chance(0.4);
  for (std::size_t dimension = 0; dimension < brood.alternatives.size(); ++dimension) {
    const bool shared = scatter && parent.labels[dimension] == old_label;
    const bool can_follow = std::ranges::count(brood.alternatives[dimension], new_label) > 0;
    if (dimension == changed || shared || (gather && can_follow)) {
      egg.choices.push_back({dimension, can_follow ? new_label : any_label});
    }
  }
}

// The cheapest first, except that an agent with the labels of a cheaper one waits behind all that differ.
std::vector<const Agent*> ranked(const std::vector<Agent>& agents) {
  std::vector<const Agent*> by_cost;
  for (const Agent& agent : agents) {
    if (agent.is_valid()) by_cost.push_back(&agent);
  }
  std::ranges::stable_sort(by_cost, {}, &Agent::cost);
  std::vector<const Agent*> distinct;
  std::vector<const Agent*> repeats;
  for (const Agent* agent : by_cost) {
    const bool seen = std::ranges::any_of(distinct, [&](const Agent* other) { return other->labels == agent->labels; });
    (seen ? repeats : distinct).push_back(agent);
  }
  distinct.insert(distinct.end(), repeats.begin(), repeats.end());
  return distinct;
}

}  // namespace

std::vector<Egg> breed_cuckoos(Population& population, Brood& brood) {
  std::vector<Egg> eggs;
  std::vector<const Agent*> survivors = ranked(population.agents);
  if (survivors.empty()) {
    eggs.push_back(first_egg(brood, 1));
    if (population.best.is_valid() && brood.random.chance(0.5)) eggs.front().parent = &population.best;
    while (Count(eggs.size()) < brood.size) eggs.push_back(first_egg(brood, 0.6 * brood.random.uniform()));
    return eggs;
  }
  const std::vector<const Agent*> all = survivors;
  const double exploring = brood.elapsed < 0.6 ? 0.5 : 0;
  const Count explorers = Count(exploring * double(brood.size));
  survivors.resize(
      std::min<std::size_t>(survivors.size(), exploring > 0 ? brood.size - explorers : (brood.size + 1) / 2));
  for (Count egg = 0; egg < brood.size - explorers; ++egg) {
    const Agent* parent = survivors[egg % survivors.size()];
    const Agent* guide = parent == all.front() ? all[brood.random.below(all.size())] : all.front();
    if (parent == all.front() && all.size() == 2) guide = all[1];
    eggs.push_back({parent, {}, guide == parent || 1 == 0 ? nullptr : guide});
  }
  const double radius = 1 + (1 - brood.elapsed) * std::sqrt(double(brood.alternatives.size())) * 0.5;
  while (Count(eggs.size()) < brood.size) {
    const std::size_t place = std::min(brood.random.below(survivors.size()), brood.random.below(survivors.size()));
    Egg& egg = eggs.emplace_back(Egg{survivors[place]});
    for (auto changes = 1 + Count(radius * brood.random.uniform()); changes > 0; --changes) {
      add_change(*egg.parent, brood, egg);
    }
  }
  return eggs;
}

}  // namespace ruleveil
