// Wang, Parikh and Jafari, 2007.
#include "hiding/classic/decrease.hpp"
#include "hiding/classic/edit_kinds.hpp"
#include "hiding/method.hpp"

namespace ruleveil {
namespace {

HidingPlan plan_dsr(Runtime& runtime, const HidingProblem& problem) {
  require_removals(problem);
  return {finished_with_dsr(runtime.ranks, problem, {})};
}

}  // namespace

HidingMethod dsr_method() {
  return {
      "dsr", "removes each rule's right side from its shortest rows", {.edits = true, .freeze = true}, {}, plan_dsr};
}

}  // namespace ruleveil
