#include "cli/threshold_options.hpp"

#include <fmt/core.h>

#include "cli/values.hpp"

namespace ruleveil::cli {

std::vector<Option> threshold_options(StatedThresholds& thresholds, MiningLimits& limits) {
  return grouped(
      "Thresholds",
      {{"--min-support", "SHARE", "Least share of rows, such as 0.01 or 1%", fraction_into(thresholds.support)},
       {"--min-count", "N", "Least number of rows, instead of --min-support", count_into(thresholds.min_count)},
       {"--min-confidence", "SHARE", "Least confidence, such as 0.6 or 60%", fraction_into(thresholds.confidence)},
       {"--max-length", "N", "Count only itemsets and rules of up to N items", count_into(limits.max_length)},
       {"--max-consequent", "N", "Count only rules with up to N items on the right", count_into(limits.max_consequent)},
       {"--max-itemsets", "N", fmt::format("Stop past this many itemsets (default {})", limits.max_itemsets),
        count_into(limits.max_itemsets)},
       {"--max-rules", "N", fmt::format("Stop past this many rules (default {})", limits.max_rules),
        count_into(limits.max_rules)},
       {"--max-memory", "MB",
        fmt::format("Stop past this much for a rank's itemsets or rules (default {})", limits.max_memory_megabytes),
        count_into(limits.max_memory_megabytes)}});
}

void require_thresholds(const StatedThresholds& thresholds, bool for_rules) {
  thresholds.for_rows(0);
  if (thresholds.support && thresholds.support->numerator == 0) {
    throw input_error("--min-support must be above 0; for everything that occurs at all, give --min-count 1");
  }
  if (for_rules && !thresholds.confidence) throw input_error("give --min-confidence, such as 0.6 or 60%");
}

}  // namespace ruleveil::cli
