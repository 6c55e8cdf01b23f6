#include "hiding/swaps/partners.hpp"

#include <algorithm>

#include "hiding/association.hpp"

namespace ruleveil::swaps {
namespace {

constexpr Count work_of_partner = 70;  // in the units of a search's budget
constexpr Count work_of_comparison = 20;
constexpr Count strangers = 64;  // rows that are tried from anywhere in the group
constexpr Count strangers_if_desperate = 1024;
constexpr std::size_t cells_of_choice = 6;  // partners that are found for each that is kept

}  // namespace

std::uint32_t PartnerFinder::unlikeness_of(RowId partner) const {
  const ItemSpan other = state_.row(partner);
  if (cells_ == nullptr) return std::uint32_t(std::abs(length_stratum(std::ssize(other)) - stratum_));
  const ItemSpan whole = space_.ledger[state_.whole_of(opening_.goal)];
  std::uint32_t differences = 0;
  auto next = other.begin();
  for (const Item item : state_.row(opening_.row)) {
    while (next != other.end() && *next < item) ++next;
    differences += std::uint32_t((next == other.end() || *next != item) && !contains(whole, item));
  }
  return differences;
}

void PartnerFinder::try_partner(RowId partner) {
  state_.add_work(work_of_partner);
  const auto [goal, row, item, gains] = opening_;
  const Item other = cells_ == nullptr ? no_item : (*cells_)[gains ? row : partner];
  if (cells_ != nullptr && (other == no_item || other == item || (gains && (*cells_)[partner] != item))) return;
  if (!gains && (partner < lifetime_.first || partner > lifetime_.second)) return;
  if (contains_all(state_.row(partner), shunned_)) return;
  Swap swap{row, partner, gains ? other : item, gains ? item : other, goal};
  if (std::ranges::count(found_, partner, &Swap::partner) > 0 || !state_.allows(swap)) return;
  state_.add_work(work_of_comparison * std::ssize(state_.row(partner)));
  swap.unlikeness = unlikeness_of(partner);
  if (cells_ != nullptr || swap.unlikeness <= 1 || is_desperate_) found_.push_back(swap);
}

void PartnerFinder::try_neighbours(const RowOrder& order, std::size_t place, std::size_t wanted) {
  const auto [begin, end] = space_.index.places_of_group(opening_.row);
  for (std::size_t step = 0; Count(step) < space_.settings.neighbours && found_.size() < wanted; ++step) {
    if (place + step < end) try_partner(order.rows[place + step]);
    if (place > begin + step) try_partner(order.rows[place - step - 1]);
  }
}

void PartnerFinder::try_any(std::span<const RowId> rows, Count tries, std::size_t wanted) {
  const bool tries_all = std::ssize(rows) <= tries;
  const std::size_t first = random_.below(rows.size());
  for (Count next = 0; next < std::min(tries, std::ssize(rows)) && found_.size() < wanted; ++next) {
    try_partner(rows[tries_all ? (first + next) % rows.size() : random_.below(rows.size())]);
  }
}

// The dearest itemset that the row loses is made good by a partner that holds the rest of it.
void PartnerFinder::try_rows_that_make_good(std::size_t wanted) {
  constexpr Count tries = 256;
  state_.find_effect(opening_.row, opening_.item, no_item, effect_);
  const auto price_of = [&](Entry entry) {
    return space_.ledger[entry].size() > 1 ? state_.objective().price_of(entry) : 0;
  };
  const auto dearest = std::ranges::max_element(effect_.lowered, {}, price_of);
  if (dearest == effect_.lowered.end() || price_of(*dearest) <= 0) return;
  Itemset rest = without(space_.ledger[*dearest], {&opening_.item, 1});
  std::erase(rest, space_.pool.markers[opening_.row]);
  if (rest.empty()) return;
  const auto holders =
      space_.index.holders(std::ranges::min(rest, {}, [&](Item item) { return space_.index.holders(item).size(); }));
  for (Count next = 0; next < std::min(tries, std::ssize(holders)) && found_.size() < wanted; ++next) {
    const RowId partner = holders[random_.below(holders.size())];
    state_.add_work(work_of_partner);
    if (contains_all(state_.row(partner), rest)) try_partner(partner);
  }
}

const std::vector<Swap>& PartnerFinder::swaps_for(const Opening& opening, std::size_t most, bool is_desperate) {
  const PoolIndex& index = space_.index;
  opening_ = opening;
  is_desperate_ = is_desperate;
  rest_ = without(space_.ledger[state_.whole_of(opening.goal)], {&opening.item, 1});
  // Such a partner would come to hold the secret's own itemset, under which all its rules lie.
  const Itemset named = space_.problem.secrets[secret_of(space_, opening.goal)].named.whole();
  shunned_ =
      !is_desperate && named.size() > 1 && contains(named, opening.item) ? without(named, {&opening.item, 1}) : rest_;
  cells_ = space_.policy.is_cell(opening.item) ? &index.column_of(opening.item) : nullptr;
  lifetime_ = is_desperate ? std::pair(RowId(0), no_row) : index.lifetime_of(opening.item, opening.row);
  found_.clear();
  if (opening.row < lifetime_.first || opening.row > lifetime_.second) return found_;

  std::size_t wanted = most;
  if (cells_ != nullptr) {
    wanted *= cells_of_choice;
    for (const RowOrder& order : index.by_cells()) {
      try_neighbours(order, order.places[opening.row], found_.size() + wanted / index.by_cells().size());
    }
  } else {
    // The item stays among rows with as many items outside the goal's itemset.
    const Count others = std::ssize(state_.row(opening.row)) - std::ssize(rest_) - Count(!opening.gains);
    stratum_ = length_stratum(std::max<Count>(1, others + Count(opening.gains)));
    if (!opening.gains) try_rows_that_make_good(most / 2);
    const auto [begin, end] = index.places_of_group(opening.row);
    const auto reach = space_.settings.neighbours;
    const Count place = Count(index.place_by_length(opening.row, stratum_)) + Count(random_.below(2 * reach)) - reach;
    try_neighbours(index.by_length(), std::clamp<Count>(place, Count(begin), Count(end)), most);
  }
  const auto [begin, end] = index.places_of_group(opening.row);
  try_any(opening.gains ? index.holders(opening.item) : std::span(index.by_length().rows).subspan(begin, end - begin),
          is_desperate ? strangers_if_desperate : strangers, wanted);
  std::ranges::stable_sort(found_, {}, &Swap::unlikeness);
  if (found_.size() > most) found_.resize(most);
  // A twin moves no other cross-table at all.
  if (cells_ != nullptr && !found_.empty() && found_.front().unlikeness == 0) {
    std::erase_if(found_, [](const Swap& swap) { return swap.unlikeness > 0; });
  }
  return found_;
}

}  // namespace ruleveil::swaps
