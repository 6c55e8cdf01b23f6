#include "hiding/classic/grouped.hpp"
#include "hiding/method.hpp"

namespace ruleveil {
namespace {

using namespace classic;

HidingPlan plan_neural_gas(Runtime& runtime, const HidingProblem& problem) {
  return hide_in_groups(runtime.ranks, problem, neural_gas_centres);
}

}  // namespace

HidingMethod neural_gas_method() {
  return {"neural-gas",
          "isl-dsr on rules grouped by a neural gas",
          {.edits = true, .freeze = true},
          {"groups"},
          plan_neural_gas};
}

}  // namespace ruleveil
