// Wang, Parikh and Jafari, 2007.
#include "hiding/classic/edit_kinds.hpp"
#include "hiding/classic/increase.hpp"
#include "hiding/method.hpp"

namespace ruleveil {
namespace {

using namespace classic;

HidingPlan plan_isl(Runtime& runtime, const HidingProblem& problem) {
  require_additions(problem);
  Draft draft(runtime.ranks, problem);
  for (const Secret* secret : draft.holding()) {
    if (!increase_antecedent(draft, *secret)) {
      throw hiding_error(
          std::string("--method isl ran out of rows that can take a sensitive rule's left side; use isl-dsr") +
          (problem.request.literal ? "" : ", or --literal to hide only the rules as written"));
    }
  }
  return {draft.edits()};
}

}  // namespace

HidingMethod isl_method() {
  return {"isl",
          "adds each rule's left side to rows that hold neither side",
          {.edits = true, .freeze = true},
          {},
          plan_isl};
}

}  // namespace ruleveil
