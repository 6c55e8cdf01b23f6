// Sun and Yu, 2005 and 2007.
#include "hiding/classic/edit_kinds.hpp"
#include "hiding/classic/weighted_border.hpp"
#include "hiding/method.hpp"

namespace ruleveil {
namespace {

using namespace classic;

HidingPlan plan_border(Runtime& runtime, const HidingProblem& problem) {
  require_removals(problem);
  return hide_itemsets(runtime.ranks, problem, [&](const Borders& borders) {
    return HidingPlan{weighted_border_edits(runtime.ranks, problem, borders)};
  });
}

}  // namespace

HidingMethod border_method() {
  return {"border",
          "removes what weighs least on the border of the kept itemsets",
          {.edits = true, .freeze = true},
          {},
          plan_border};
}

}  // namespace ruleveil
