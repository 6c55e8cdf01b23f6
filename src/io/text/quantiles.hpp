#pragma once

#include "io/text/shape.hpp"

namespace ruleveil::text {

// Gives each column that asks for quantiles its cuts, which are values of the column. Equal cuts are merged.
// Collective.
void find_quantiles(const Communicator& ranks, const TextShare& share, Shape& shape);

}  // namespace ruleveil::text
