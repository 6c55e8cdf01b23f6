#pragma once

#include "hiding/priced/evolution.hpp"
#include "hiding/swaps/swap_state.hpp"

namespace ruleveil::swaps {

struct SwapOutcome {
  std::vector<Edit> edits;  // with the data's row numbers; on the root alone
  std::optional<GoalId> stuck_on;
  Count last_resorts = 0;
  std::vector<ConvergencePoint> convergence;
  bool ran_over = false;  // whether the first plan came after the time limit
};

struct SwapSearch {
  priced::PoolSearch pool;
  bool is_improved = true;   // by islands; otherwise the first plan stands
  bool may_give_up = false;  // when time is up, since there is a quicker way to a plan
};

// Searches for the best swaps in a pool that all ranks have. Collective.
SwapOutcome search_swaps(priced::SearchControl& control, const SwapSpace& space, SwapSearch search);

// The first plan alone, on one thread, as far as it gets.
std::vector<Edit> decode_pool(const priced::SearchControl& control, const SwapSpace& space, std::uint64_t key);

}  // namespace ruleveil::swaps
