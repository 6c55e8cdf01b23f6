#include "hiding/swaps/swap_decoder.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace ruleveil::swaps {
namespace {

constexpr Count work_of_row = 50;  // in the units of a search's budget
constexpr std::size_t most_items_tried = 3;
constexpr std::size_t most_replacements = 6;
constexpr Count most_useless_rows = 32;  // that offer swaps, but none that helps
constexpr Count most_barren_rows = 300;  // that offer none
constexpr double least_progress = 0.02;  // in rows
constexpr Count patience = 4;            // the work in vain, beside the useful work
constexpr double price_of_guard = 0.5;

// Steps of this length visit each of `size` places once.
std::size_t random_stride(std::size_t size, Random& random) {
  std::size_t stride = 1 + random.below(size);
  while (std::gcd(stride, size) != 1) ++stride;
  return stride;
}

// Without swaps, a tie that always gave up the same item would lose nearly all of it, since what chance gives falls
// with that item's total. So the rows share the loss among the tie's items.
bool shares_losses(const SwapSpace& space) { return !space.ties.empty() && space.problem.edits != EditKinds::swap; }

Item loss_of(const SwapSpace& space, RowId row, ItemSpan whole) {
  const std::uint64_t key = hash_with(space.problem.private_key, space.pool.numbers[row]);
  return std::ranges::max(whole, {},
                          [&](Item item) { return std::pair(space.policy.may_edit(item), hash_with(key, item)); });
}

}  // namespace

Count burden_of(const SwapSpace& space, const Swap& swap) { return 1 + space.settings.likeness * swap.unlikeness; }

SwapDecoder::SwapDecoder(const SwapSpace& space, SwapState& state, Random& random,
                         std::function<priced::Urgency()> urgency)
    : space_(space), state_(state), random_(random), urgency_(std::move(urgency)), partners_(space, state, random) {}

void SwapDecoder::set_prices() {
  state_.objective().price(std::max(terms_.smoothing, double(space_.weight) / 2));
  // Secrets that are only just hidden count too, or one swap would undo what another did.
  if (!state_.has_ties()) state_.objective().credit_tight_secrets(Count(terms_.smoothing / 8) + space_.weight);
}

bool SwapDecoder::decode(Terms terms) {
  terms_ = std::move(terms);
  stuck_on_.reset();
  std::map<GoalId, Resort> resorts;
  const Count first_work = state_.work();
  work_in_vain_ = 0;
  while (true) {
    std::vector<GoalId> goals = state_.unmet_goals();
    if (goals.empty()) return true;
    std::erase_if(goals, [&](GoalId goal) { return resorts.contains(goal) && resorts[goal] == none_left; });
    const priced::Urgency urgency = urgency_();
    if (goals.empty()) return false;
    if (urgency == priced::Urgency::stop) {
      stuck_on_ = goals.front();
      return false;
    }
    is_hurried_ = urgency == priced::Urgency::hurry;
    set_prices();
    // Pricing a large ledger takes as long as many swaps.
    const Count priced_until = state_.work() + state_.objective().work_of_pricing() / 8;
    for (double rows = 0; !goals.empty() && (rows < terms_.smoothing || state_.work() < priced_until);) {
      const std::size_t place = random_.below(goals.size());
      const GoalId goal = goals[place];
      // Where partners have run out, looking for them takes far longer than any search should.
      if (work_in_vain_ / patience > state_.work() - first_work - work_in_vain_ + terms_.spare_work) {
        stuck_on_ = goal;
        return false;
      }
      if (state_.rows_owed(goal) == 0 || resorts[goal] == none_left) {
        goals[place] = goals.back();
        goals.pop_back();
      } else if (const std::optional<Swap> swap = choose(goal, resorts[goal])) {
        state_.apply(*swap);
        rows += double(space_.weight);
      } else {
        resorts[goal] = Resort(resorts[goal] + 1);
        if (resorts[goal] != none_left) continue;
        stuck_on_ = goal;
        if (!terms_.goes_on_if_stuck) return false;
      }
    }
  }
}

Itemset SwapDecoder::items_for(GoalId goal, Resort resort) {
  const SwapPolicy& policy = space_.policy;
  const Item favourite =
      terms_.favourites.empty() || shares_losses(space_) ? no_item : terms_.favourites[secret_of(space_, goal)];
  Itemset items;
  for (const Item item : space_.ledger[state_.whole_of(goal)]) {
    if (!policy.may_edit(item) || (resort == favourite_swaps && favourite != no_item && item != favourite)) continue;
    if (resort != single_rows || policy.is_swapped(item)) items.push_back(item);
  }
  random_.shuffle(items);
  if (resort == favourite_swaps && items.size() > most_items_tried) items.resize(most_items_tried);
  return items;
}

std::optional<Swap> SwapDecoder::choose(GoalId goal, Resort resort) {
  const ItemSpan whole = space_.ledger[state_.whole_of(goal)];
  const Itemset items = items_for(goal, resort);
  Choice choice;
  if (items.empty()) return std::nullopt;
  if (state_.rows_owed(goal) > 0) {
    const auto undone = std::ranges::find(terms_.undone, goal, &Swap::goal);
    if (undone != terms_.undone.end()) {
      const RowId row = undone->row;
      terms_.undone.erase(undone);
      for (const Item item : contains_all(state_.row(row), whole) ? items : Itemset()) {
        weigh_opening({goal, row, item}, resort, choice);
      }
    }
    if (!choice.swap) search_rows(goal, resort, whole, items, false, choice);
    return choice.swap;
  }
  // A tie that is too weak grows if a row gains its missing item or, failing that, if a row with one side loses it.
  for (const Item& item : items) {
    const bool may_gain =
        space_.policy.is_swapped(item) || space_.policy.is_replaced(item) || space_.policy.is_inserted(item);
    const ItemSpan alone(&item, 1);
    search_rows(goal, resort, may_gain ? without(whole, alone) : Itemset{item}, alone, may_gain, choice);
  }
  return choice.swap;
}

bool SwapDecoder::is_ready(GoalId goal, RowId row) {
  if (!state_.has_ties() || space_.ties[goal].readiness.empty() || state_.rows_owed(goal) < 0) return true;
  const std::vector<float>& readiness = space_.ties[goal].readiness;
  const Count stratum = length_stratum(std::ssize(state_.row(row)) - std::ssize(space_.ledger[state_.whole_of(goal)]));
  return stratum >= std::ssize(readiness) || random_.chance(readiness[stratum]);
}

// The rows that give up a named tie are drawn, not chosen. The cheapest rows have something in common, and the tie
// would live on among the others.
void SwapDecoder::search_rows(GoalId goal, Resort resort, ItemSpan held, ItemSpan items, bool gains, Choice& choice) {
  const PoolIndex& index = space_.index;
  const auto rows = index.holders(std::ranges::min(held, {}, [&](Item item) { return index.holders(item).size(); }));
  if (rows.empty()) return;
  const bool is_drawn = state_.has_ties() && has_two_sides(space_.problem.secrets[secret_of(space_, goal)]);
  const Count wanted = is_drawn || is_hurried_ ? 1 : space_.settings.rows_of_swap;
  const std::size_t stride = random_stride(rows.size(), random_);
  std::size_t place = random_.below(rows.size());
  Count weighed = 0;
  Count barren = 0;
  for (std::size_t left = rows.size(); left > 0; --left, place = (place + stride) % rows.size()) {
    state_.add_work(work_of_row);
    const RowId row = rows[place];
    if (!contains_all(state_.row(row), held) || (gains && contains(state_.row(row), items.front()))) continue;
    if (resort == favourite_swaps && !is_ready(goal, row)) continue;
    bool has_offers = false;
    for (const Item item : items) has_offers |= weigh_opening({goal, row, item, gains}, resort, choice);
    ++(has_offers ? weighed : barren);
    if (weighed + (choice.swap ? barren / 4 : 0) >= (choice.swap ? wanted : most_useless_rows) ||
        barren >= most_barren_rows)
      return;
  }
}

void SwapDecoder::list_single_edits(const Opening& opening) {
  const SwapPolicy& policy = space_.policy;
  const auto [goal, row, item, gains] = opening;
  single_edits_.clear();
  const auto offer = [&, &opening = opening](Item given, Item taken) {
    const Swap edit{opening.row, no_row, given, taken, opening.goal};
    if (single_edits_.size() < most_replacements && state_.allows(edit)) single_edits_.push_back(edit);
  };
  if (gains) {
    if (policy.is_replaced(item)) offer(space_.index.column_of(item)[row], item);
    if (policy.is_inserted(item)) offer(no_item, item);
    return;
  }
  if (policy.is_removed(item)) offer(item, no_item);
  if (!policy.is_replaced(item)) return;
  for (const Item value : policy.editable.precedents.values_of(policy.column_of(item))) offer(item, value);
}

bool SwapDecoder::weigh_opening(const Opening& opening, Resort resort, Choice& choice) {
  const priced::SearchSettings& settings = space_.settings;
  const bool is_swap = space_.policy.is_swapped(opening.item) && resort != single_rows;
  if (resort == favourite_swaps && shares_losses(space_) && state_.rows_owed(opening.goal) > 0 &&
      opening.item != loss_of(space_, opening.row, space_.ledger[state_.whole_of(opening.goal)])) {
    return false;
  }
  const Count first_work = state_.work();
  if (!is_swap) list_single_edits(opening);
  const Count most = is_hurried_                           ? 2
                     : space_.policy.is_cell(opening.item) ? settings.partners_of_cell
                                                           : settings.partners_of_item;
  const std::vector<Swap>& offers = is_swap ? partners_.swaps_for(opening, most, resort == far_swaps) : single_edits_;
  if (offers.empty()) work_in_vain_ += state_.work() - first_work;
  const Swap* last = nullptr;
  for (const Swap& swap : offers) {
    weigh(swap, last != nullptr && last->given == swap.given && last->taken == swap.taken, choice);
    last = &swap;
  }
  return !offers.empty();
}

void SwapDecoder::weigh(const Swap& swap, bool has_same_row_effect, Choice& choice) {
  const priced::Objective& objective = state_.objective();
  if (!has_same_row_effect) state_.find_effect(swap.row, swap.given, swap.taken, of_row_);
  if (swap.partner != no_row) {
    state_.find_effect(swap.partner, swap.taken, swap.given, of_partner_);
  } else {
    of_partner_ = {};
    // A rare value that turned common would show which cells were replaced.
    const auto is_full = [&](Entry entry) {
      return space_.ledger[entry].size() == 1 && objective.room_to_raise({&entry, 1}) < space_.weight;
    };
    if (swap.given != no_item && std::ranges::any_of(of_row_.raised, is_full)) return;
  }
  priced::Quote quote{terms_.price_of_burden * double(burden_of(space_, swap))};
  for (const Effect* effect : {&of_row_, &of_partner_}) {
    const priced::Quote part = objective.quote(effect->lowered, effect->raised);
    quote.price += part.price + price_of_guard * double(state_.guards_passed(*effect)) / double(space_.weight);
    quote.progress += part.progress;
  }
  if (state_.has_ties()) {
    const double error = space_.ties[swap.goal].error;
    const double owed = std::abs(state_.rows_owed(swap.goal));
    const double left = std::max(0.0, owed - double(space_.weight));
    quote.progress = state_.gain_of_ties(of_row_, of_partner_) * error * error / (owed * owed - left * left);
    if (quote.progress < least_progress) return;
  }
  quote.progress = std::max(least_progress, quote.progress);
  if (quote.price_of_progress() < choice.rank) choice = {swap, quote.price_of_progress()};
}

}  // namespace ruleveil::swaps
