#pragma once

#include "ruleveil/impact.hpp"

namespace ruleveil {

// Both lists have a total for each item of the dictionary.
Totals compare_totals(const Dictionary& names, const std::vector<double>& before, const std::vector<double>& after);

}  // namespace ruleveil
