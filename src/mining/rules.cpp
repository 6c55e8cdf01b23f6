#include "mining/rules.hpp"

#include <array>
#include <bit>

namespace ruleveil {
namespace {

// A choice among the items of one itemset. A table that holds every subset has no member with more items than this.
using Choice = std::uint32_t;
using Chosen = std::array<Item, 32>;

ItemSpan choose(ItemSpan whole, Choice choice, Chosen& room) {
  std::size_t size = 0;
  for (; choice != 0; choice &= choice - 1) room[size++] = whole[std::countr_zero(choice)];
  return {room.data(), size};
}

class RuleWalk {
 public:
  RuleWalk(const ItemsetIndex& frequent, const Thresholds& thresholds, const MiningLimits& limits,
           const std::function<void(const RuleView&)>& visit)
      : frequent_(frequent), thresholds_(thresholds), limits_(limits), visit_(visit) {}

  void split(Count index) {
    whole_ = frequent_.table()[index];
    rule_.whole_index = index;
    rule_.counts.whole = frequent_.table().counts[index];
    const auto length = Count(whole_.size());
    if (length < 2 || length > limits_.max_length || rule_.counts.whole < thresholds_.least_count()) return;
    everything_ = Choice((std::uint64_t{1} << length) - 1);
    grow(0, everything_, std::min(limits_.max_consequent, length - 1));
    limits_.check_rules(visited_);
  }

 private:
  // Moving an item to the right never raises confidence, so only items that could be moved alone are moved together.
  void grow(Choice consequent, Choice movable, Count room) {
    Choice moved = 0;
    for (; movable != 0; movable &= movable - 1) {
      const Choice item = movable & -movable;
      if (visit_if_holds(consequent | item)) moved |= item;
    }
    while (room > 1 && moved != 0) {
      const Choice item = moved & -moved;
      moved ^= item;
      grow(consequent | item, moved, room - 1);
    }
  }

  bool visit_if_holds(Choice consequent) {
    rule_.antecedent = choose(whole_, everything_ ^ consequent, antecedent_);
    rule_.antecedent_index = frequent_.find(rule_.antecedent).value();
    rule_.counts.antecedent = frequent_.table().counts[rule_.antecedent_index];
    if (!thresholds_.holds(rule_.counts)) return false;
    rule_.consequent = choose(whole_, consequent, consequent_);
    ++visited_;
    visit_(rule_);
    return true;
  }

  const ItemsetIndex& frequent_;
  const Thresholds& thresholds_;
  const MiningLimits& limits_;
  const std::function<void(const RuleView&)>& visit_;
  ItemSpan whole_;
  Choice everything_ = 0;
  Chosen antecedent_{};
  Chosen consequent_{};
  RuleView rule_;
  Count visited_ = 0;
};

}  // namespace

void for_each_rule(const ItemsetIndex& frequent, Count begin, Count end, const Thresholds& thresholds,
                   const MiningLimits& limits, const std::function<void(const RuleView&)>& visit) {
  RuleWalk walk(frequent, thresholds, limits, visit);
  for (Count index = begin; index < end; ++index) walk.split(index);
}

}  // namespace ruleveil
