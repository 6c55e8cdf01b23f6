// Moustakides and Verykios, 2006 and 2008.
#include <algorithm>
#include <limits>
#include <tuple>

#include "hiding/classic/border_walk.hpp"
#include "hiding/classic/edit_kinds.hpp"
#include "hiding/method.hpp"

namespace ruleveil {
namespace {

using namespace classic;

// Takes the item whose weakest border set is strongest, from the rows that hold the fewest sets that weak.
DeletionRule max_min_rule(const std::vector<Count>& counts, const Exposure& overall) {
  std::size_t victim = 0;
  Count greatest_least = -1;
  for (std::size_t item = 0; item < overall.size(); ++item) {
    Count least = std::numeric_limits<Count>::max();
    for (const std::uint32_t set : overall[item]) least = std::min(least, counts[set]);
    if (least > greatest_least) {
      victim = item;
      greatest_least = least;
    }
  }
  return [&counts, victim, greatest_least](const Exposure& in_row) {
    const auto is_weakest = [&](std::uint32_t set) { return counts[set] == greatest_least; };
    return Deletion{victim, std::ranges::count_if(in_row[victim], is_weakest)};
  };
}

HidingPlan plan_max_min(Runtime& runtime, const HidingProblem& problem) {
  require_removals(problem);
  return hide_itemsets(runtime.ranks, problem, [&](const Borders& borders) -> HidingPlan {
    std::vector<SensitiveSet> sets = borders.sensitive;
    std::ranges::stable_sort(sets, {},
                             [](const SensitiveSet& set) { return std::tuple(set.count, -Count(set.items.size())); });
    return {walk_border(runtime.ranks, problem, sets, borders.positive, max_min_rule)};
  });
}

}  // namespace

HidingMethod max_min_method() {
  return {"max-min",
          "removes the item whose weakest border set is strongest",
          {.edits = true, .freeze = true},
          {},
          plan_max_min};
}

}  // namespace ruleveil
