#pragma once

#include "hiding/priced/decoder.hpp"
#include "hiding/swaps/partners.hpp"

namespace ruleveil::swaps {

// How much a swap counts as an edit, beside a swap between two like rows.
Count burden_of(const SwapSpace& space, const Swap& swap);

// Whether it changes a total that a swap would have kept.
inline bool is_last_resort(const SwapSpace& space, const Swap& swap) {
  return swap.partner == no_row && space.policy.is_swapped(swap.given);
}

// Meets the goals with the swaps that have the least price for their progress.
class SwapDecoder {
 public:
  struct Terms {
    double smoothing = 1;
    double price_of_burden = 0;
    std::vector<Item> favourites;  // by secret: the item to move if it can be; may be empty
    std::vector<Swap> undone;      // their rows give their ties up again
    Count spare_work = 0;          // sets how long it looks for partners in vain
    bool goes_on_if_stuck = false;
  };

  SwapDecoder(const SwapSpace& space, SwapState& state, Random& random, std::function<priced::Urgency()> urgency);

  // Whether every goal is met.
  bool decode(Terms terms);
  std::optional<GoalId> stuck_on() const { return stuck_on_; }

 private:
  // What is tried for a goal, each when the one before has found nothing.
  enum Resort : std::uint8_t { favourite_swaps, any_swaps, far_swaps, single_rows, none_left };
  struct Choice {
    std::optional<Swap> swap;
    double rank = std::numeric_limits<double>::infinity();
  };

  void set_prices();
  std::optional<Swap> choose(GoalId goal, Resort resort);
  Itemset items_for(GoalId goal, Resort resort);
  void search_rows(GoalId goal, Resort resort, ItemSpan held, ItemSpan items, bool gains, Choice& choice);
  bool is_ready(GoalId goal, RowId row);
  bool weigh_opening(const Opening& opening, Resort resort, Choice& choice);
  void list_single_edits(const Opening& opening);
  void weigh(const Swap& swap, bool has_same_row_effect, Choice& choice);

  const SwapSpace& space_;
  SwapState& state_;
  Random& random_;
  std::function<priced::Urgency()> urgency_;
  PartnerFinder partners_;
  Terms terms_;
  bool is_hurried_ = false;
  Count work_in_vain_ = 0;  // on rows for which no partner was found
  std::optional<GoalId> stuck_on_;
  std::vector<Swap> single_edits_;
  Effect of_row_;
  Effect of_partner_;
};

}  // namespace ruleveil::swaps
