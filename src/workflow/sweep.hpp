#pragma once

#include "report/hiding_report.hpp"

namespace ruleveil {

// Reads `support=1%,2%` or `secrets=5,10`. Errors name `option`.
Sweep parse_sweep(const std::string& text, const std::string& option);

// The request at one step. A sweep of the secrets takes the first lines of the rule file.
HidingRequest request_at(const Sweep& sweep, std::size_t step, HidingRequest request);

}  // namespace ruleveil
