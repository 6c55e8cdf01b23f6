#pragma once

#include "hiding/swaps/swap_state.hpp"

namespace ruleveil::swaps {

// A row that is to lose or gain an item of a goal's itemset.
struct Opening {
  GoalId goal = 0;
  RowId row = no_row;
  Item item = no_item;
  bool gains = false;
};

// Finds the rows with which a row could swap: those of its group that are most like it.
class PartnerFinder {
 public:
  PartnerFinder(const SwapSpace& space, SwapState& state, Random& random)
      : space_(space), state_(state), random_(random) {}

  // At most `most` allowed swaps. `is_desperate` looks further, and past the item's lifetime.
  const std::vector<Swap>& swaps_for(const Opening& opening, std::size_t most, bool is_desperate);

 private:
  void try_partner(RowId partner);
  std::uint32_t unlikeness_of(RowId partner) const;
  void try_neighbours(const RowOrder& order, std::size_t place, std::size_t wanted);
  void try_any(std::span<const RowId> rows, Count tries, std::size_t wanted);
  void try_rows_that_make_good(std::size_t wanted);

  const SwapSpace& space_;
  SwapState& state_;
  Random& random_;

  // Of the opening at hand.
  Opening opening_;
  Itemset rest_;     // of the goal's itemset
  Itemset shunned_;  // a partner that held it would undo the progress
  const std::vector<Item>* cells_ = nullptr;
  Count stratum_ = 0;  // that a partner should have
  std::pair<RowId, RowId> lifetime_;
  bool is_desperate_ = false;
  std::vector<Swap> found_;
  Effect effect_;
};

}  // namespace ruleveil::swaps
