#pragma once

#include "cli/command.hpp"
#include "workflow/listing.hpp"

namespace ruleveil::cli {

// For every command that lists itemsets or rules: adds the thresholds, -o, --itemsets, the filters and the order. The
// command then runs `work`.
void add_listing(Command& command, ListSettings& settings, std::function<void(Runtime&, const Screen&)> work);

}  // namespace ruleveil::cli
