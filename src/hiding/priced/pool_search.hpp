#pragma once

#include "hiding/priced/evolution.hpp"
#include "hiding/priced/refiner.hpp"

namespace ruleveil::priced {

struct PoolOutcome {
  Agent best;  // not valid if there is no plan
  std::vector<Milestone> history;
  bool ran_over = false;  // whether the first plan came after the time limit
  // Without a plan: the secret that no edit was left for, and whether a guard or the ledger's reach was in the way.
  std::optional<SecretId> stuck_on;
  bool is_cramped = false;
  bool is_slow = false;       // whether there is no time to try guards that leave more room
  bool is_cut_short = false;  // whether the time limit ended the tries
};

// Searches for the best plan of edits of a pool. Collective.
PoolOutcome search_pool(SearchControl& control, const HidingProblem& problem, const SearchSpace& space,
                        PoolSearch search);

}  // namespace ruleveil::priced
