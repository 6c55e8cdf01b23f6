#include "audit/findings.hpp"

#include <algorithm>

namespace ruleveil {

bool AuditedRule::is_singled_out() const {
  return std::ranges::any_of(suspicions, [&](Suspicion suspicion) { return is_singled_out(suspicion); });
}

}  // namespace ruleveil
