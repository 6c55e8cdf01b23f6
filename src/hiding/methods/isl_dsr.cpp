#include "hiding/classic/edit_kinds.hpp"
#include "hiding/classic/increase.hpp"
#include "hiding/method.hpp"

namespace ruleveil {
namespace {

using namespace classic;

HidingPlan plan_isl_dsr(Runtime& runtime, const HidingProblem& problem) {
  require_additions_and_removals(problem);
  Draft draft(runtime.ranks, problem);
  std::vector<Secrets> each_alone;
  for (const Secret* secret : draft.holding()) each_alone.push_back({secret});
  hide_by_isl_or_dsr(draft, each_alone);
  return {draft.edits()};
}

}  // namespace

HidingMethod isl_dsr_method() {
  return {"isl-dsr",
          "isl for the rules that it can hide, dsr for the rest",
          {.edits = true, .freeze = true},
          {},
          plan_isl_dsr};
}

}  // namespace ruleveil
