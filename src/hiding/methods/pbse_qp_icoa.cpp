// Bhavani and Sivakumari, 2019 onward.
#include "hiding/published/cuckoo_plan.hpp"

namespace ruleveil {

HidingMethod pbse_qp_icoa_method() {
  return {"pbse-qp-icoa",
          "coa4arh with five objectives, Pareto ranking, crossover and mutation",
          {.edits = true},
          published_cuckoo_tuning(),
          [](Runtime& runtime, const HidingProblem& problem) {
            return plan_published_cuckoos(runtime, problem, LaterStages::on);
          }};
}

}  // namespace ruleveil
