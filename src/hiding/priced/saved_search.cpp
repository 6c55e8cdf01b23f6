#include "hiding/priced/saved_search.hpp"

#include <algorithm>
#include <cmath>

#include "core/soundness.hpp"
#include "hiding/row_classes.hpp"

namespace ruleveil::priced {
namespace {

constexpr Count most_of_anything = Count{1} << 48;

bool is_possible(const Merit& merit) { return are_counts(merit, most_of_anything); }

bool has_shape(const std::vector<std::vector<double>>& points, std::size_t agents, std::size_t weights) {
  const auto is_tame = [](double weight) { return std::abs(weight) < double(most_of_anything); };
  return points.size() == agents && std::ranges::all_of(points, [&](const std::vector<double>& point) {
           return point.size() == weights && std::ranges::all_of(point, is_tame);
         });
}

}  // namespace

bool fits(const Plan& plan, const SearchSpace& space) {
  const EditableItems& editable = space.policy.editable;
  std::vector<Count> unedited = space.pool.classes.counts;
  KeyTable seen;
  for (Count place = 0; place < plan.size(); ++place) {
    const std::uint32_t row_class = plan[place].front();
    const ItemSpan changed = plan[place].subspan(1);
    const Count rows = plan.counts[place];
    if (row_class >= unedited.size() || rows <= 0 || rows > unedited[row_class] || seen.insert(plan[place]) != place ||
        changed.empty() || !is_itemset(changed, Item(editable.is_editable.size())) ||
        !std::ranges::all_of(changed, [&](Item item) { return space.policy.may_edit(item); }) ||
        !contains_all(editable.insertable, without(changed, space.items_of(row_class)))) {
      return false;
    }
    unedited[row_class] -= rows;
  }
  return true;
}

void check_saved_search(const Population& population, const std::function<bool(const Agent&)>& has_fitting_solution,
                        const std::vector<std::vector<Label>>& alternatives, Breeding breed) {
  std::size_t weights = 0;
  for (const std::vector<Label>& labels : alternatives) weights += labels.size();
  const auto is_fit = [&](const Agent& agent) {
    return !agent.is_valid() || (is_possible(agent.merit) && !std::isnan(agent.cost) && has_fitting_solution(agent));
  };
  const auto is_sound_agent = [&](const Agent& agent) {
    return is_fit(agent) && (!agent.is_valid() || agent.labels.size() == alternatives.size());
  };
  const auto is_sound_group = [&](const Group& group) {
    const std::size_t masses = breed == breed_masses ? group.agents.size() : 0;
    return std::ranges::all_of(group.agents, is_sound_agent) && has_shape(group.swarm.positions, masses, weights) &&
           has_shape(group.swarm.velocities, masses, weights);
  };
  if (population.generation >= 0 && is_fit(population.best) && std::ranges::all_of(population.groups, is_sound_group) &&
      std::ranges::all_of(population.history, is_possible, &Milestone::merit)) {
    return;
  }
  throw input_error("the checkpoint does not fit this search, so another version saved it; delete it to start afresh");
}

}  // namespace ruleveil::priced
