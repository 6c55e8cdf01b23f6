#include "hiding/swaps/swap_state.hpp"

#include <algorithm>
#include <cmath>

#include "ruleveil/error.hpp"

namespace ruleveil::swaps {
namespace {

// In the units of a search's budget.
constexpr Count work_of_entry = 12;
constexpr Count work_of_item = 30;
constexpr Count work_of_tie = 12;

priced::Lists list_ties_of_entries(const SwapSpace& space) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> uses;
  for (GoalId tie = 0; tie < space.ties.size(); ++tie) {
    for (const Entry entry : {space.ties[tie].whole, space.ties[tie].first, space.ties[tie].second})
      uses.emplace_back(entry, tie);
  }
  return {space.counts.size(), uses};
}

template <class Change>
double change_of_excess(const TieGoal& tie, const Change& change_of) {
  return double(change_of(tie.whole)) - tie.of_first * double(change_of(tie.first)) -
         tie.of_second * double(change_of(tie.second));
}

}  // namespace

std::uint32_t secret_of(const SwapSpace& space, GoalId goal) {
  return space.ties.empty() ? space.problem.sensitive[goal].secret : space.problem.erasure->secret_of(goal);
}

SwapState::SwapState(const SwapSpace& space)
    : space_(space),
      rows_(space.pool.rows),
      objective_(space.ledger, space.settings, space.counts),
      ties_of_entry_(list_ties_of_entries(space)),
      unmet_ties_(space.ties.size()),
      touched_entries_(space.counts.size()),
      changes_(space.counts.size()),
      touched_ties_(space.ties.size()) {}

bool SwapState::allows(const Swap& swap) const {
  const RowPool& pool = space_.pool;
  if (swap.row >= pool.size() || !space_.policy.allows(pool.rows[swap.row], rows_[swap.row], swap.given, swap.taken))
    return false;
  return swap.partner == no_row ||
         (swap.partner < pool.size() && pool.groups[swap.partner] == pool.groups[swap.row] &&
          space_.policy.allows(pool.rows[swap.partner], rows_[swap.partner], swap.taken, swap.given));
}

void SwapState::find_effect(RowId number, Item given, Item taken, Effect& effect) {
  after_.assign(rows_[number].begin(), rows_[number].end());
  exchange_items(after_, given, taken);
  effect.find(space_.ledger, rows_[number], after_, space_.pool.markers[number]);
  work_ += work_of_entry * Count(effect.size()) + work_of_item * std::ssize(after_);
}

void SwapState::shift(std::span<const Entry> entries, Count rows) {
  const std::vector<Count>& ceilings = space_.ledger.ceilings;
  for (const Entry entry : ceilings.empty() ? std::span<const Entry>() : entries) {
    const Count count = objective_.counts()[entry];
    guards_passed_ += Count(count + rows > ceilings[entry]) - Count(count > ceilings[entry]);
  }
  objective_.shift(entries, rows);
  for (const Entry entry : has_ties() ? entries : std::span<const Entry>()) {
    for (const GoalId tie : ties_of_entry_[entry]) check_tie(tie);
  }
}

void SwapState::change_row(RowId number, Item given, Item taken) {
  if (number == no_row) return;
  find_effect(number, given, taken, effect_);
  rows_.edit(number) = after_;
  shift(effect_.lowered, -space_.weight);
  shift(effect_.raised, space_.weight);
  // The objective must have read the entries before they are overwritten, unless it is about to start afresh.
  if (!is_restarting_) objective_.exposed();
}

void SwapState::apply(const Swap& swap) {
  change_row(swap.row, swap.given, swap.taken);
  change_row(swap.partner, swap.taken, swap.given);
  swaps_.push_back(swap);
}

void SwapState::undo(std::size_t place) {
  const Swap swap = swaps_[place];
  change_row(swap.row, swap.taken, swap.given);
  change_row(swap.partner, swap.given, swap.taken);
  swaps_[place] = swaps_.back();
  swaps_.pop_back();
}

void SwapState::restart(const std::vector<Swap>& swaps, double smoothing) {
  is_restarting_ = true;
  std::vector<Swap> wanted = swaps;
  std::ranges::sort(wanted);
  for (std::size_t place = swaps_.size(); place-- > 0;) {
    if (!std::ranges::binary_search(wanted, swaps_[place])) undo(place);
  }
  std::ranges::sort(swaps_);
  std::vector<Swap> missing;
  std::ranges::set_difference(wanted, swaps_, std::back_inserter(missing));
  for (const Swap& swap : missing) {
    if (!allows(swap)) throw input_error("the checkpoint does not fit this search; delete it to start afresh");
    apply(swap);
  }
  swaps_ = swaps;
  is_restarting_ = false;
  objective_.restart(smoothing);
  unmet_ties_.clear();
  for (GoalId tie = 0; tie < space_.ties.size(); ++tie) check_tie(tie);
  work_ = 0;
}

Count SwapState::guards_passed(const Effect& effect) const {
  const std::vector<Count>& ceilings = space_.ledger.ceilings;
  if (ceilings.empty()) return 0;
  return std::ranges::count_if(
      effect.raised, [&](Entry entry) { return objective_.counts()[entry] + space_.weight > ceilings[entry]; });
}

double SwapState::moved(const TieGoal& tie) const {
  return change_of_excess(tie, [&](Entry entry) { return objective_.counts()[entry] - space_.counts[entry]; });
}

void SwapState::check_tie(GoalId tie) {
  if (rows_owed(tie) != 0) {
    unmet_ties_.insert(tie);
  } else if (unmet_ties_.contains(tie)) {
    unmet_ties_.erase(tie);
  }
  work_ += work_of_tie;
}

// Less than a row from each pool is left for a later search.
double SwapState::rows_owed(GoalId goal) const {
  const double owed = has_ties() ? space_.ties[goal].miss(moved(space_.ties[goal])) * space_.ties[goal].error
                                 : double(objective_.rows_owed(goal));
  return space_.weight > 1 && std::abs(owed) < double(space_.weight) ? 0 : owed;
}

std::vector<GoalId> SwapState::unmet_goals() {
  std::vector<GoalId> goals = has_ties() ? unmet_ties_.members() : objective_.exposed();
  std::erase_if(goals, [&](GoalId goal) { return rows_owed(goal) == 0; });
  return goals;
}

Entry SwapState::whole_of(GoalId goal) const {
  return has_ties() ? space_.ties[goal].whole : space_.ledger.secrets[goal].rule.whole;
}

double SwapState::gain_of_ties(const Effect& one, const Effect& other) {
  const auto note = [&](std::span<const Entry> entries, Count change) {
    for (const Entry entry : entries) {
      if (ties_of_entry_[entry].empty()) continue;
      touched_entries_.insert(entry);
      changes_[entry] += change;
    }
  };
  for (const Effect* effect : {&one, &other}) {
    note(effect->lowered, -space_.weight);
    note(effect->raised, space_.weight);
  }
  for (const Entry entry : touched_entries_.members()) {
    for (const GoalId tie : changes_[entry] == 0 ? std::span<const GoalId>() : ties_of_entry_[entry])
      touched_ties_.insert(tie);
  }
  double gain = 0;
  for (const GoalId number : touched_ties_.members()) {
    const TieGoal& tie = space_.ties[number];
    const double before = moved(tie);
    const double after = before + change_of_excess(tie, [&](Entry entry) { return changes_[entry]; });
    gain += tie.miss(before) * tie.miss(before) - tie.miss(after) * tie.miss(after);
  }
  work_ += work_of_tie * Count(touched_ties_.size());
  for (const Entry entry : touched_entries_.members()) changes_[entry] = 0;
  touched_entries_.clear();
  touched_ties_.clear();
  return gain;
}

}  // namespace ruleveil::swaps
