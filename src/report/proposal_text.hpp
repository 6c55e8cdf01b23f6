#pragma once

#include "ruleveil/dictionary.hpp"
#include "selection/proposal.hpp"

namespace ruleveil {

// A rule file that `hide` takes, with the scores, cohesive items and any `labels` of the items as comments.
std::string proposal_text(const selection::Proposal& proposal, const Dictionary& dictionary,
                          std::span<const std::string> labels, Count rows);

// How many rules were chosen from how many. It names none.
std::string proposal_sentence(const selection::Proposal& proposal);

}  // namespace ruleveil
