#pragma once

#include "hiding/classic/borders.hpp"

namespace ruleveil::classic {

// Makes the sensitive sets infrequent, the longest first, by the deletions that weigh least on the positive border.
// Collective.
std::vector<Edit> weighted_border_edits(const Communicator& ranks, const HidingProblem& problem,
                                        const Borders& borders);

}  // namespace ruleveil::classic
