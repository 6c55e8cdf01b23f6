#pragma once

#include "report/hiding_report.hpp"

namespace ruleveil {

// The tables behind the figures of the cost. They name items and columns, so they are not for a batch log.
std::string impact_tables(const HidingReport& report);

}  // namespace ruleveil
