#include "hiding/priced/objective.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace ruleveil::priced {
namespace {

// In the units of a search's budget.
constexpr Count work_of_entry = 4;
constexpr Count work_of_secret = 6;
constexpr Count work_of_demand = 20;
constexpr Count work_of_block = 12;
constexpr Count work_of_scored_row = 3;  // of a block: one rule in each lane
constexpr Count work_of_priced_row = 5;
constexpr Count work_of_balance = 30;

Count work_of_blocks(const RuleBlocks& rules, Count work_of_row) {
  return work_of_block * std::ssize(rules.blocks) + work_of_row * std::ssize(rules.antecedents);
}

Count work_of(const RuleBlocks::Block& block, Count work_of_row) {
  return work_of_block + work_of_row * (block.last - block.first);
}

using ValueLanes = float __attribute__((vector_size(sizeof(Value))));

// Four sums side by side, since each addition would wait for the last.
ValueLanes sum_of(const std::vector<Value>& values, std::span<const Entry> entries) {
  const auto value_at = [&](std::size_t place) { return std::bit_cast<ValueLanes>(values[entries[place]]); };
  std::array<ValueLanes, 4> sums{};
  std::size_t place = 0;
  for (; place + sums.size() <= entries.size(); place += sums.size()) {
    for (std::size_t sum = 0; sum < sums.size(); ++sum) sums[sum] += value_at(place + sum);
  }
  for (; place < entries.size(); ++place) sums[0] += value_at(place);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

}  // namespace

Objective::Objective(const Ledger& ledger, const SearchSettings& settings, std::vector<Count> counts)
    : ledger_(&ledger),
      settings_(&settings),
      counts_(std::move(counts)),
      margins_(ledger.stated, Entry(counts_.size())),
      needs_(ledger.secrets.size()),
      exposed_(ledger.secrets.size()),
      unscored_{IndexSet(counts_.size()), {}, IndexSet(ledger.rules.blocks.size()), IndexSet(ledger.balances.size())},
      block_costs_(ledger.rules.blocks.size()),
      balance_costs_(ledger.balances.size()),
      unpriced_(unscored_),
      price_parts_(ledger.rules),
      balance_slopes_(ledger.balances.size()),
      values_(counts_.size() + 1) {
  assert(std::ssize(counts_) == ledger.itemsets.size());
  restart(1);
}

std::size_t Objective::bytes_for(const Ledger& ledger) {
  constexpr std::size_t bytes_of_entry = 64;
  constexpr std::size_t bytes_of_block = 48;
  return ledger.itemsets.size() * bytes_of_entry + ledger.rules.blocks.size() * bytes_of_block +
         ledger.rules.antecedents.size() * sizeof(RuleBlocks::Entries);
}

void Objective::shift(std::span<const Entry> entries, Count rows) {
  for (const Entry entry : entries) counts_[entry] += rows;
  shifted_entries_ += entries.size();
  if (shifted_entries_ < counts_.size() && !entries.empty()) shifted_.push_back(entries);
}

void Objective::copy_shifted_entries() {
  std::vector<Entry> copy;
  for (const std::span<const Entry> entries : shifted_) copy.insert(copy.end(), entries.begin(), entries.end());
  copied_entries_ = std::move(copy);
  shifted_.assign(1, copied_entries_);
}

Count Objective::room_to_raise(std::span<const Entry> entries) const {
  Count room = std::numeric_limits<Count>::max();
  if (ledger_->ceilings.empty()) return room;
  for (const Entry entry : entries) room = std::min(room, ledger_->ceilings[entry] - counts_[entry]);
  return room;
}

void Objective::restart(double score_smoothing) {
  shifted_.clear();
  shifted_entries_ = 0;
  seen_counts_ = unscored_.counts = counts_;
  unscored_.entries.clear();
  beyond_reach_ = 0;
  for (Entry entry = 0; entry < ledger_->priced_entries; ++entry) {
    margins_.set(entry, counts_[entry]);
    beyond_reach_ += Count(std::abs(counts_[entry] - ledger_->itemsets.counts[entry]) > ledger_->reach);
  }
  work_ = work_of_entry * ledger_->priced_entries + std::ssize(counts_);
  exposed_.clear();
  for (SecretId secret = 0; secret < needs_.size(); ++secret) {
    const Count antecedent = counts_[ledger_->secrets[secret].rule.antecedent];
    needs_[secret] = {ledger_->secrets[secret].demand.needed(antecedent), antecedent};
    check_secret(secret);
  }
  work_ += work_of_demand * std::ssize(needs_);

  score_smoothing_ = Smoothing(score_smoothing, settings_->lean);
  exact_ = smooth_ = ledger_->rules.settled;
  imbalance_ = 0;
  std::ranges::fill(block_costs_, BlockCost{});
  std::ranges::fill(balance_costs_, 0);
  for (std::uint32_t block = 0; block < block_costs_.size(); ++block) score_block(block);
  for (std::uint32_t balance = 0; balance < balance_costs_.size(); ++balance) score_balance(balance);
  price_rows_ = 0;
}

void Objective::take_in_changes() {
  if (shifted_entries_ >= counts_.size()) {
    for (Entry entry = 0; entry < counts_.size(); ++entry) {
      if (counts_[entry] != seen_counts_[entry]) take_in(entry);
    }
  } else {
    for (const std::span<const Entry> entries : shifted_) {
      for (const Entry entry : entries) {
        if (counts_[entry] != seen_counts_[entry]) take_in(entry);
      }
    }
  }
  work_ += Count(std::min(shifted_entries_, counts_.size()));
  shifted_.clear();
  shifted_entries_ = 0;
}

void Objective::take_in(Entry entry) {
  const Count count = counts_[entry];
  if (entry < ledger_->priced_entries) {
    const Count original = ledger_->itemsets.counts[entry];
    beyond_reach_ += Count(std::abs(count - original) > ledger_->reach) -
                     Count(std::abs(seen_counts_[entry] - original) > ledger_->reach);
    margins_.set(entry, count);
  }
  seen_counts_[entry] = count;
  unscored_.entries.insert(entry);
  unpriced_.entries.insert(entry);
  for (const SecretId secret : ledger_->secrets_of_entry[entry]) check_secret(secret);
  work_ += 2 * work_of_entry;
}

// What a secret needs moves by no more than its antecedent's count does, give or take a row.
void Objective::check_secret(SecretId secret) {
  const TrackedSecret& tracked = ledger_->secrets[secret];
  const RuleCounts counts = counts_of(tracked.rule);
  RuleCounts& need = needs_[secret];
  if (counts.antecedent != need.antecedent && counts.whole >= tracked.demand.least_count() &&
      std::abs(counts.whole - need.whole) <= std::abs(counts.antecedent - need.antecedent) + 1) {
    need = {tracked.demand.needed(counts.antecedent), counts.antecedent};
    work_ += work_of_demand;
  }
  if (counts.whole >= need.whole) {
    exposed_.insert(secret);
  } else if (exposed_.contains(secret)) {
    exposed_.erase(secret);
  }
  work_ += work_of_secret;
}

const std::vector<SecretId>& Objective::exposed() {
  take_in_changes();
  return exposed_.members();
}

Count Objective::rows_owed(SecretId secret) const {
  const TrackedSecret& tracked = ledger_->secrets[secret];
  return tracked.demand.rows_owed(counts_of(tracked.rule));
}

Debt Objective::debt_of(SecretId secret) const {
  const Count owed = rows_owed(secret);
  if (owed == 0) return {};
  const TrackedSecret& tracked = ledger_->secrets[secret];
  const RuleCounts counts = counts_of(tracked.rule);
  return {owed, double(owed) / tracked.demand.progress_without_antecedent(counts.whole, counts.whole - owed + 1),
          tracked.demand.rows_to_dilute(counts)};
}

// Lists the blocks and balances of the entries that have moved by more than the tolerance. True, with no list of
// blocks, if it is quicker to take them all.
bool Objective::collect(Backlog& backlog, Count tolerance) {
  take_in_changes();
  backlog.blocks.clear();
  backlog.balances.clear();
  const auto has_moved = [&](Entry entry) { return std::abs(counts_[entry] - backlog.counts[entry]) > tolerance; };
  std::size_t uses = 0;
  for (const Entry entry : backlog.entries.members())
    uses += has_moved(entry) ? ledger_->rules.blocks_of_entry[entry].size() : 0;
  const bool takes_all = uses > 3 * block_costs_.size();
  for (const Entry entry : backlog.entries.members()) {
    for (const std::uint32_t balance : ledger_->balances_of_entry[entry]) backlog.balances.insert(balance);
    if (!takes_all && !has_moved(entry)) continue;
    backlog.counts[entry] = counts_[entry];
    if (takes_all) continue;
    for (const std::uint32_t block : ledger_->rules.blocks_of_entry[entry]) backlog.blocks.insert(block);
  }
  work_ += work_of_entry * Count(backlog.entries.size()) + (takes_all ? 0 : 2 * Count(uses));
  backlog.entries.clear();
  return takes_all;
}

void Objective::score_block(std::uint32_t block) {
  const BlockCost cost = cost_of(ledger_->rules, block, margins_, score_smoothing_);
  exact_ += double(cost.exact) - double(block_costs_[block].exact);
  smooth_ += double(cost.smooth) - double(block_costs_[block].smooth);
  block_costs_[block] = cost;
  work_ += work_of(ledger_->rules.blocks[block], work_of_scored_row);
}

// With the sign of the sum.
double Objective::excess_of(const Balance& balance) const {
  double sum = 0;
  for (const auto [entry, coefficient] : balance.terms) {
    sum += coefficient * double(counts_[entry] - ledger_->itemsets.counts[entry]);
  }
  return sum - std::clamp(sum, -balance.allowed, balance.allowed);
}

void Objective::score_balance(std::uint32_t balance) {
  const double excess = excess_of(ledger_->balances[balance]);
  const double cost = ledger_->balances[balance].weight * excess * excess;
  imbalance_ += cost - balance_costs_[balance];
  balance_costs_[balance] = cost;
  work_ += work_of_balance;
}

// Breaking a kept rule must cost more than any side effects that it could save.
double Objective::keep_weight() const { return 10 + double(RuleBlocks::lanes * ledger_->rules.antecedents.size()); }

Score Objective::score() {
  if (collect(unscored_, 0)) {
    for (std::uint32_t block = 0; block < block_costs_.size(); ++block) score_block(block);
  }
  for (const std::uint32_t block : unscored_.blocks.members()) score_block(block);
  for (const std::uint32_t balance : unscored_.balances.members()) score_balance(balance);
  Score score{.side_effects = std::llround(exact_),
              .imbalance = imbalance_,
              .smooth = smooth_ + imbalance_,
              .is_within_reach = beyond_reach_ == 0};
  for (const TrackedRule& rule : ledger_->kept) {
    const Count shortfall = -ledger_->stated.slack(counts_of(rule));
    if (shortfall <= 0) continue;
    ++score.broken_keeps;
    score.smooth += keep_weight() * (1 + double(shortfall) / double(ledger_->reach));
  }
  work_ += work_of_demand * std::ssize(ledger_->kept);
  return score;
}

Repair Objective::repair_of(TrackedRule rule, bool must_hold) const {
  const Thresholds& stated = ledger_->stated;
  const RuleCounts counts = counts_of(rule);
  return {rule, must_hold, stated.needed(counts.antecedent) > stated.min_count && counts.whole >= stated.min_count};
}

Count Objective::rows_off(const Repair& repair) const {
  const Count slack = ledger_->stated.slack(counts_of(repair.rule));
  return repair.must_hold ? -slack : slack + 1;
}

std::optional<Repair> Objective::pick_repair(Random& random, double distance) {
  constexpr int blocks_looked_at = 12;
  constexpr std::size_t longest_run = 512;  // of blocks without a side effect
  for (const TrackedRule& rule : ledger_->kept) {
    if (!ledger_->stated.holds(counts_of(rule)) && random.chance(0.5)) return repair_of(rule, true);
  }
  take_in_changes();
  const RuleBlocks& rules = ledger_->rules;
  std::optional<Repair> picked;
  double least = distance;
  for (int look = 0; look < blocks_looked_at && !rules.blocks.empty(); ++look) {
    std::size_t block = random.below(rules.blocks.size());
    for (std::size_t passed = 0; passed < std::min(longest_run, rules.blocks.size()) && block_costs_[block].exact == 0;
         ++passed, ++work_) {
      if (++block == rules.blocks.size()) block = 0;
    }
    const RuleBlocks::Block& runs = rules.blocks[block];
    work_ += work_of(runs, 4 * work_of_scored_row);
    for (std::size_t lane = 0; lane < RuleBlocks::lanes; ++lane) {
      const bool was_held = runs.cost_if_held[lane] < 0;
      for (std::uint32_t rule = runs.first; rule < runs.last; ++rule) {
        const Entry antecedent = rules.antecedents[rule][lane];
        const float margin = margins_.levels[runs.wholes[lane]] - std::max(0.0F, margins_.bars[antecedent]);
        if ((margin > 0) == was_held || std::abs(margin) > distance) continue;
        const double draw = std::abs(margin) * random.uniform();
        if (draw >= least) continue;
        least = draw;
        picked = Repair{{runs.wholes[lane], antecedent}, was_held};
      }
    }
  }
  return picked ? std::optional(repair_of(picked->rule, picked->must_hold)) : std::nullopt;
}

Count Objective::work_of_pricing() const {
  return work_of_blocks(ledger_->rules, work_of_priced_row) + std::ssize(counts_);
}

void Objective::price_balance(std::uint32_t balance) {
  const double slope = 2 * ledger_->balances[balance].weight * excess_of(ledger_->balances[balance]);
  for (const auto [entry, coefficient] : ledger_->balances[balance].terms) {
    values_[entry].price -= float(coefficient * (slope - balance_slopes_[balance]));
  }
  balance_slopes_[balance] = slope;
  work_ += work_of_balance;
}

void Objective::price(double smoothing) {
  for (; !prices_before_.empty(); prices_before_.pop_back()) {
    values_[prices_before_.back().first] = {prices_before_.back().second, 0};
  }
  const Smoothing width(smoothing, settings_->lean);
  take_in_changes();
  if (smoothing != price_rows_ || collect(unpriced_, Count(settings_->price_lag * smoothing))) {
    price_rows_ = smoothing;
    unpriced_.entries.clear();
    unpriced_.counts = counts_;
    price_parts_.clear();
    std::ranges::fill(values_, Value{});
    std::ranges::fill(balance_slopes_, 0);
    for (std::size_t block = 0; block < block_costs_.size(); ++block)
      price_parts_.update(block, margins_, width, values_);
    for (std::uint32_t balance = 0; balance < balance_slopes_.size(); ++balance) price_balance(balance);
    work_ += work_of_pricing();
  } else {
    for (const std::uint32_t block : unpriced_.blocks.members()) {
      price_parts_.update(block, margins_, width, values_);
      work_ += work_of(ledger_->rules.blocks[block], work_of_priced_row);
    }
    for (const std::uint32_t balance : unpriced_.balances.members()) price_balance(balance);
  }
  price_kept_rules(smoothing);
}

// These steer edits away from the kept rules before they break.
void Objective::price_kept_rules(double smoothing) {
  for (const TrackedRule& rule : ledger_->kept) {
    const double nearness = std::min(1.0, 1 - double(ledger_->stated.slack(counts_of(rule))) / (2 * smoothing));
    if (nearness > 0) favour(repair_of(rule, true), keep_weight() / smoothing * nearness * nearness);
  }
  work_ += work_of_demand * std::ssize(ledger_->kept);
}

void Objective::add_for_now(Entry entry, Value value) {
  prices_before_.emplace_back(entry, values_[entry].price);
  values_[entry].price += value.price;
  values_[entry].progress += value.progress;
}

void Objective::credit(SecretId secret, double weight) {
  const TrackedSecret& tracked = ledger_->secrets[secret];
  const double without_antecedent =
      tracked.demand.progress_without_antecedent(counts_[tracked.rule.whole], needs_[secret].whole);
  add_for_now(tracked.rule.whole, {.progress = float(weight)});
  add_for_now(tracked.rule.antecedent, {.progress = -float(weight * (1 - without_antecedent))});
  work_ += work_of_demand;
}

void Objective::credit_tight_secrets(Count rows) {
  for (SecretId secret = 0; secret < needs_.size(); ++secret) {
    if (counts_[ledger_->secrets[secret].rule.whole] + rows >= needs_[secret].whole) credit(secret, 1);
  }
  work_ += 2 * std::ssize(needs_);
}

void Objective::credit(const Repair& repair) {
  add_for_now(repair.rule.whole, {.progress = 1});
  if (repair.by_confidence) add_for_now(repair.rule.antecedent, {.progress = -margins_.confidence()});
}

void Objective::favour(const Repair& repair, double price) {
  const auto of_whole = float(repair.must_hold ? price : -price);
  add_for_now(repair.rule.whole, {.price = of_whole});
  if (repair.by_confidence) add_for_now(repair.rule.antecedent, {.price = -of_whole * margins_.confidence()});
}

Quote Objective::quote(std::span<const Entry> lowered, std::span<const Entry> raised) const {
  const ValueLanes sum = sum_of(values_, lowered) - sum_of(values_, raised);
  return {sum[0], sum[1]};
}

}  // namespace ruleveil::priced
