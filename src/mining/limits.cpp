#include "mining/limits.hpp"

#include <fmt/core.h>

#include "ruleveil/error.hpp"

namespace ruleveil {

void MiningLimits::check_itemsets(Count found) const {
  if (found <= max_itemsets) return;
  throw input_error(fmt::format(
      "there are more than {} frequent itemsets; raise --min-support or --min-count, give --max-length, or raise "
      "--max-itemsets",
      max_itemsets));
}

void MiningLimits::check_rules(Count found) const {
  if (found <= max_rules) return;
  throw input_error(fmt::format(
      "there are more than {} rules; raise --min-support or --min-confidence, give --max-length or --max-consequent, "
      "or raise --max-rules",
      max_rules));
}

}  // namespace ruleveil
