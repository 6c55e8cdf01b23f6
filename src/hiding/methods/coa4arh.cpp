// Afshari, Dehkordi and Akbari, 2016.
#include "hiding/published/cuckoo_plan.hpp"

namespace ruleveil {

HidingMethod coa4arh_method() {
  return {"coa4arh",
          "the published cuckoo search, with a gene for each cell",
          {.edits = true},
          published_cuckoo_tuning(),
          [](Runtime& runtime, const HidingProblem& problem) {
            return plan_published_cuckoos(runtime, problem, LaterStages::off);
          }};
}

}  // namespace ruleveil
