#pragma once

#include "hiding/problem.hpp"
#include "parallel/runtime.hpp"

namespace ruleveil {

// Refuses an unknown method, and options that the method cannot honour. It needs no data and no secrets.
void check_request(const HidingRequest& request);

// Runs the requested method. `frequent` holds the data's itemsets down to the least count of the thresholds lowered
// by the margin. The data is left as it is. Collective.
HidingPlan plan_hiding(Runtime& runtime, const Database& data, const ItemsetIndex& frequent,
                       const HidingRequest& request);

}  // namespace ruleveil
