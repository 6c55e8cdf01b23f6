#pragma once

#include "cli/command.hpp"
#include "workflow/listing.hpp"

namespace ruleveil::cli {

// -o, --itemsets, the filters and the order: what every command that lists itemsets or rules takes, beside
// threshold_options(settings.thresholds, settings.limits).
std::vector<Option> list_options(ListSettings& settings);

// The invocation must outlive it.
Screen screen_of(const Invocation& invocation);

}  // namespace ruleveil::cli
