#include "hiding/priced/saved_search.hpp"

#include <algorithm>
#include <cmath>

#include "core/soundness.hpp"

namespace ruleveil::priced {
namespace {

constexpr Count most_of_anything = Count{1} << 48;

bool is_possible(const Merit& merit) { return are_counts(merit, most_of_anything); }

bool may_become(ItemSpan original, ItemSpan items, const EditPolicy& policy) {
  return is_itemset(items, policy.item_count()) && contains_all(policy.insertable(), without(items, original)) &&
         std::ranges::all_of(without(original, items), [&](Item item) { return policy.may_edit(item); });
}

// Its edits must be open to the pool's rows, and give its counts.
bool fits(const Plan& plan, const Terrain& terrain) {
  std::vector<Count> counts = terrain.counts;
  std::vector<Count> unedited = terrain.pool.classes.counts;
  std::vector<Entry> entries;
  const auto add_rows = [&](ItemSpan items, Count rows) {
    entries.clear();
    terrain.ledger.trie.find_within(items, entries);
    for (const Entry entry : entries) counts[entry] += rows;
  };
  for (const auto& [row_class, items, rows] : plan.edited) {
    if (row_class >= unedited.size() || rows <= 0 || rows > unedited[row_class]) return false;
    const ItemSpan original = terrain.policy.items_of(terrain.pool.classes[row_class]);
    if (!may_become(original, items, terrain.policy)) return false;
    unedited[row_class] -= rows;
    add_rows(original, -rows);
    add_rows(items, rows);
  }
  return std::is_sorted(plan.edited.begin(), plan.edited.end()) && counts == plan.counts;
}

bool fits(const Agent& agent, const Terrain& terrain, std::size_t dimensions) {
  if (!agent.is_valid()) return true;
  return is_possible(agent.merit) && !std::isnan(agent.cost) && agent.labels.size() == dimensions &&
         fits(Plan::unpacked(agent.solution), terrain);
}

bool has_shape(const std::vector<std::vector<double>>& points, std::size_t agents, std::size_t weights) {
  const auto is_tame = [](double weight) { return std::abs(weight) < double(most_of_anything); };
  return points.size() == agents && std::ranges::all_of(points, [&](const std::vector<double>& point) {
           return point.size() == weights && std::ranges::all_of(point, is_tame);
         });
}

}  // namespace

void check_saved_search(const Population& population, const Terrain& terrain,
                        const std::vector<std::vector<Label>>& alternatives, Breeding breed) {
  std::size_t weights = 0;
  for (const std::vector<Label>& labels : alternatives) weights += labels.size();
  const std::size_t masses = breed == breed_masses ? population.agents.size() : 0;
  const auto is_sound = [&](const Agent& agent) { return fits(agent, terrain, alternatives.size()); };
  if (population.generation >= 0 && is_sound(population.best) && std::ranges::all_of(population.agents, is_sound) &&
      std::ranges::all_of(population.history, is_possible, &Milestone::merit) &&
      has_shape(population.swarm.positions, masses, weights) &&
      has_shape(population.swarm.velocities, masses, weights)) {
    return;
  }
  throw input_error("the checkpoint does not fit this search, so another version saved it; delete it to start afresh");
}

}  // namespace ruleveil::priced
