#pragma once

#include "hiding/priced/objective.hpp"
#include "hiding/swaps/pool_index.hpp"
#include "hiding/swaps/tie_goals.hpp"

namespace ruleveil::swaps {

// What every island of one search for swaps works on.
struct SwapSpace {
  const HidingProblem& problem;
  const priced::SearchSettings& settings;
  const priced::Ledger& ledger;
  const SwapPolicy& policy;
  const std::vector<Count>& counts;  // of the ledger's itemsets before any swap in the pool
  const std::vector<TieGoal>& ties;
  const RowPool& pool;
  const PoolIndex& index;
  Count weight = 1;  // the pools that are edited at once; each takes the others to do as it does
};

// A goal is a secret rule of the ledger if there are no ties, and otherwise a tie.
using GoalId = std::uint32_t;

// A position in the problem's secrets.
std::uint32_t secret_of(const SwapSpace& space, GoalId goal);

// A plan of swaps, with the rows and the counts that it gives.
class SwapState {
 public:
  explicit SwapState(const SwapSpace& space);

  ItemSpan row(RowId number) const { return rows_[number]; }
  const std::vector<Swap>& swaps() const { return swaps_; }
  std::vector<Edit> edits() const { return edits_of(space_.pool, rows_.edits()); }
  priced::Objective& objective() { return objective_; }

  bool allows(const Swap& swap) const;
  void apply(const Swap& swap);
  // The last swap takes its place.
  void undo(std::size_t place);
  // Takes these swaps for its own, so that nothing depends on what it had before. Refuses any that are not allowed.
  void restart(const std::vector<Swap>& swaps, double smoothing);

  void find_effect(RowId number, Item given, Item taken, Effect& effect);
  // How many itemsets that are too rare to be tracked it would make frequent.
  Count guards_passed(const Effect& effect) const;
  Count guards_passed() const { return guards_passed_; }

  bool has_ties() const { return !space_.ties.empty(); }
  std::vector<GoalId> unmet_goals();
  // The rows by which the goal's itemset must become rarer; below zero if it must become commoner.
  double rows_owed(GoalId goal) const;
  Entry whole_of(GoalId goal) const;
  // How far the sum of the ties' squared misses would fall.
  double gain_of_ties(const Effect& one, const Effect& other);

  Count work() const { return work_ + objective_.work(); }
  void add_work(Count units) { work_ += units; }

 private:
  void change_row(RowId number, Item given, Item taken);
  void shift(std::span<const Entry> entries, Count rows);
  double moved(const TieGoal& tie) const;
  void check_tie(GoalId tie);

  const SwapSpace& space_;
  EditedRows rows_;
  std::vector<Swap> swaps_;
  priced::Objective objective_;
  Count guards_passed_ = 0;
  Count work_ = 0;
  bool is_restarting_ = false;

  priced::Lists ties_of_entry_;
  priced::IndexSet unmet_ties_;

  Effect effect_;
  Itemset after_;
  priced::IndexSet touched_entries_;
  std::vector<Count> changes_;  // of those
  priced::IndexSet touched_ties_;
};

}  // namespace ruleveil::swaps
