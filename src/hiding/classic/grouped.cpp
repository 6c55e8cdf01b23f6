#include "hiding/classic/grouped.hpp"

#include <algorithm>
#include <cmath>

#include "hiding/classic/edit_kinds.hpp"
#include "hiding/classic/increase.hpp"
#include "hiding/tuning.hpp"

namespace ruleveil::classic {

HidingPlan hide_in_groups(const Communicator& ranks, const HidingProblem& problem, const CentreFinder& find_centres) {
  constexpr Count most_groups = 1000;
  require_additions_and_removals(problem);
  Draft draft(ranks, problem);
  const Secrets open = draft.holding();
  const Count wanted = tuned_count(problem.request, "groups", Count(std::ceil(std::sqrt(open.size()))), 1, most_groups);
  if (open.empty()) return {};

  std::vector<Rule> rules;
  for (const Secret* secret : open) rules.push_back(secret->rule);
  const std::vector<Point> points = points_of(rules);
  const std::vector<Point> centres =
      find_centres(points, std::min(wanted, Count(open.size())), Random({problem.request.seed}));
  std::vector<Secrets> groups(centres.size());
  for (std::size_t rule = 0; rule < open.size(); ++rule) groups[nearest(centres, points[rule])].push_back(open[rule]);
  std::ranges::stable_sort(groups, std::greater<>(), &Secrets::size);

  hide_by_isl_or_dsr(draft, groups);
  return {draft.edits()};
}

}  // namespace ruleveil::classic
