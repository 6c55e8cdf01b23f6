#pragma once

#include "confidential/channel.hpp"

namespace ruleveil::confidential {

// The names that any owner passes, without showing who passed one or how many did. Needs three owners or more.
std::vector<std::string> unite_names(Channel& channel, const std::vector<std::string>& names);

}  // namespace ruleveil::confidential
