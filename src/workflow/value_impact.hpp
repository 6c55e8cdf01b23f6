#pragma once

#include "io/database_file.hpp"
#include "report/hiding_report.hpp"

namespace ruleveil {

// Sums the amounts of the data, and those of the last file that has them for all its rows. Without such a file, each
// item's sum is taken to move as its total does. Collective.
ValueImpact measure_value(Runtime& runtime, const std::string& expression, const Origin& origin,
                          const std::vector<std::string>& release_paths, const Verdict& verdict);

}  // namespace ruleveil
