#pragma once

#include <functional>

#include "core/itemset_table.hpp"
#include "mining/limits.hpp"
#include "parallel/communicator.hpp"
#include "ruleveil/thresholds.hpp"

namespace ruleveil {

// Refuses more rules than `limits.max_rules` before any work is spent on them. Both calls are collective.
struct RuleBudget {
  const ItemsetIndex& frequent;
  Thresholds thresholds;
  const MiningLimits& limits;
  // The itemsets whose rules count. Threads call it.
  std::function<bool(ItemSpan)> is_wanted = [](ItemSpan) { return true; };

  // Visits no rule, and so refuses only a hopeless run.
  void check_roughly(const Communicator& ranks) const;
  // Counts the rules if nothing else settles it.
  void check(const Communicator& ranks) const;
};

}  // namespace ruleveil
