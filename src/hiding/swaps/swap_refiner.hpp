#pragma once

#include "hiding/swaps/swap_decoder.hpp"
#include "search/island_problem.hpp"

namespace ruleveil::swaps {

// The choices that the population makes: for each secret that needs work, which of its items moves.
struct Dimensions {
  explicit Dimensions(const SwapSpace& space);

  std::vector<std::uint32_t> secrets;
  std::vector<std::vector<Label>> alternatives;
  double largest_debt = 0;  // of a goal, in rows
  Count work_of_swap = 1;   // in the first decoding
};

// What the places of a Merit hold. The first also counts the last resorts.
enum MeritPlace { merit_broken_keeps, merit_cost, merit_burden, merit_edits };

std::vector<Swap> swaps_of(const Agent& agent);

// One thread's part of the search. A step undoes some swaps and meets the goals again, and stands if that is cheaper.
class SwapRefiner {
 public:
  SwapRefiner(const SwapSpace& space, const Dimensions& dimensions, std::function<priced::Urgency()> urgency);

  // A plain decoding. It meets as many goals as it can.
  void decode_afresh(std::uint64_t key);
  // These two are as in IslandProblem.
  IslandResult refine(const Offspring& offspring, const Stage& stage, bool for_merging, std::uint64_t key);
  IslandResult merge(std::span<const IslandResult> results, const Stage& stage, std::uint64_t key);

  // Of the plan at hand.
  Agent agent();
  SwapState& state() { return state_; }
  std::optional<GoalId> stuck_on() const { return decoder_.stuck_on(); }

 private:
  struct Step {
    std::vector<Swap> undone;
    std::vector<Swap> made;
  };

  void begin(const std::vector<Swap>& swaps, const Stage& stage, std::uint64_t key);
  bool make_choices(const std::vector<Choice>& choices);
  double cost();
  std::vector<Swap> undo_some(Count work);
  bool settle(Step& step);
  void repeat(const Step& step);
  IslandResult result(const Stage& stage);

  const SwapSpace& space_;
  const Dimensions& dimensions_;
  std::function<priced::Urgency()> urgency_;
  SwapState state_;
  Random random_{0};
  SwapDecoder decoder_;
  SwapDecoder::Terms terms_;
  double cost_ = 0;
  Effect effect_;
};

}  // namespace ruleveil::swaps
