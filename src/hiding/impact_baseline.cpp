#include "hiding/impact_baseline.hpp"

namespace ruleveil {

ImpactMeter impact_meter_for(const Communicator& /*ranks*/, const Database& /*data*/, const Criteria& /*criteria*/) {
  return [](const Database& /*release*/, const Verdict& /*verdict*/) { return nullptr; };
}

}  // namespace ruleveil
