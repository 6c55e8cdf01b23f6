#include "hiding/priced/margins.hpp"

#include <algorithm>

namespace ruleveil::priced {
namespace {

constexpr Count least_radius = 6;
constexpr Count radius_ratio = 3;

}  // namespace

Margins::Margins(const Ledger& ledger)
    : ledger_(&ledger),
      counts_(ledger.itemsets.bearers_end, -1),
      needed_(counts_.size()),
      levels_(counts_.size()),
      bars_(counts_.size()),
      centre_(counts_.size()) {
  for (Count radius = least_radius; radius < ledger.reach; radius *= radius_ratio) {
    lists_.insert(lists_.begin(), {radius});
  }
}

void Margins::update(const std::vector<Count>& counts) {
  const Thresholds& stated = ledger_->stated;
  const std::vector<Count>& original = ledger_->itemsets.table.counts;
  Count risen = 0;
  Count fallen = 0;
  for (std::size_t entry = 0; entry < counts_.size(); ++entry) {
    const Count count = counts[entry];
    risen = std::max(risen, count - centre_[entry]);
    fallen = std::max(fallen, centre_[entry] - count);
    if (count == counts_[entry]) continue;
    beyond_reach_ -= Count(counts_[entry] >= 0 && std::abs(counts_[entry] - original[entry]) > ledger_->reach);
    beyond_reach_ += Count(std::abs(count - original[entry]) > ledger_->reach);
    counts_[entry] = count;
    needed_[entry] = stated.confidence.ceiling_of(count);
    bars_[entry] = float(needed_[entry] - stated.min_count);
    levels_[entry] = float(count - stated.min_count) + 0.5F;
  }
  drift_ = risen + fallen;
}

void Margins::narrow(const RuleList& wider, RuleList& near, Count radius) const {
  near.groups.clear();
  near.antecedents.clear();
  near.settled = wider.settled;
  const Entry* antecedent = wider.antecedents.data();
  for (const RuleGroup& group : wider.groups) {
    const auto keep_near = [&](std::uint32_t rules, bool held) {
      const std::size_t before = near.antecedents.size();
      for (const Entry* end = antecedent + rules; antecedent != end; ++antecedent) {
        const Count slack = counts_[group.whole] - std::max(ledger_->stated.min_count, needed_[*antecedent]);
        if (std::abs(slack) <= radius) {
          near.antecedents.push_back(*antecedent);
        } else {
          near.settled += Count((slack >= 0) != held);
        }
      }
      return std::uint32_t(near.antecedents.size() - before);
    };
    const RuleGroup kept{group.whole, keep_near(group.held, true), keep_near(group.unheld, false)};
    if (kept.held + kept.unheld > 0) near.groups.push_back(kept);
  }
}

Count Margins::recentre() {
  centre_ = counts_;
  drift_ = 0;
  Count work = 0;
  const RuleList* wider = &ledger_->rules;
  for (NearList& list : lists_) {
    work += work_of(*wider);
    narrow(*wider, spare_, list.radius);
    list.worthwhile = 4 * spare_.antecedents.size() < 3 * wider->antecedents.size();
    if (!list.worthwhile) continue;
    list.rules = spare_;
    wider = &list.rules;
  }
  return work;
}

void Margins::drop_lists() {
  for (NearList& list : lists_) list.worthwhile = false;
}

const RuleList& Margins::rules_within(double distance) const {
  const RuleList* narrowest = &ledger_->rules;
  for (const NearList& list : lists_) {
    if (list.worthwhile && double(list.radius - drift_) >= distance) narrowest = &list.rules;
  }
  return *narrowest;
}

}  // namespace ruleveil::priced
