#pragma once

#include "hiding/criteria.hpp"
#include "parallel/communicator.hpp"
#include "ruleveil/database.hpp"
#include "ruleveil/verdict.hpp"

namespace ruleveil {

// Says what a release costs in the recipient's terms. The verdict is complete but for its impact. Collective.
using ImpactMeter = std::function<std::shared_ptr<const Impact>(const Database& release, const Verdict& verdict)>;

// Keeps all that it needs of the data, whose rows may then be edited or freed. Collective.
ImpactMeter impact_meter_for(const Communicator& ranks, const Database& data, const Criteria& criteria);

}  // namespace ruleveil
