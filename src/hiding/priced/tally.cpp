#include "hiding/priced/tally.hpp"

#include <algorithm>
#include <cmath>

namespace ruleveil::priced {
namespace {

constexpr int credit_bits = 26;
constexpr double credit_unit = 1.0 / 256;
constexpr double price_steps = 0x1p22;  // of the dearest itemset; a row may hold 2^15 as dear

// A step from 0 to 1 at margin 0, smoothed, and its slope. It is flat from `spread` blurs away, so that rules which lie
// further off need no look.
constexpr double spread = 3.5;

struct SmoothStep {
  float height;
  float slope;

  SmoothStep(float margin, float inverse_width) {
    const float rest = std::max(0.0F, 1 - std::abs(margin) * inverse_width);
    const float cube = rest * rest * rest;
    height = 0.5F + std::copysign(0.5F - 0.5F * cube * rest, margin);
    slope = 2 * cube * inverse_width;
  }
};

// Breaking a kept rule must cost more than any side effects that it could save.
double keep_weight(const Ledger& ledger) { return 10 + double(ledger.rules.antecedents.size()); }

}  // namespace

Tally::Tally(const Ledger& ledger, std::vector<Count> counts)
    : ledger_(&ledger),
      counts_(std::move(counts)),
      margins_(ledger),
      slopes_(counts_.size()),
      packed_(counts_.size()) {}

void Tally::set_counts(const std::vector<Count>& counts) {
  counts_ = counts;
  margins_.drop_lists();
  work_ = 0;
  next_tidying_ = 0;
}

void Tally::tidy() {
  if (work_ < next_tidying_) return;
  margins_.update(counts_);
  const Count cost = margins_.recentre();
  work_ += cost;
  next_tidying_ = work_ + 3 * cost;
}

Debt Tally::debt_of(TrackedRule secret) const {
  const RuleCounts counts = counts_of(secret);
  const Thresholds& lowered = ledger_->lowered;
  const Count slack = lowered.slack(counts);
  if (slack < 0) return {};
  Count too_few = slack;
  Count enough = counts.whole - lowered.least_count() + 1;
  while (too_few + 1 < enough) {
    const Count rows = (too_few + enough) / 2;
    (lowered.holds({counts.whole - rows, counts.antecedent - rows}) ? too_few : enough) = rows;
  }
  return {slack + 1, enough};
}

Count Tally::room_to_raise(std::span<const Entry> entries) const {
  Count room = std::numeric_limits<Count>::max();
  for (const Entry entry : entries) room = std::min(room, ledger_->ceilings[entry] - counts_[entry]);
  return room;
}

const RuleList& Tally::begin_pass(double distance) {
  margins_.update(counts_);
  const RuleList& rules = margins_.rules_within(distance + 1);
  work_ += work_of(rules) + 4 * Count(counts_.size()) + 20 * Count(ledger_->secrets.size() + ledger_->kept.size());
  return rules;
}

Score Tally::score(double blur) {
  const RuleList& rules = begin_pass(spread * blur);
  const auto inverse_width = float(1 / (spread * blur));
  Score score{.side_effects = rules.settled, .smooth = double(rules.settled), .exact = margins_.within_reach()};
  const Entry* antecedent = rules.antecedents.data();
  for (const RuleGroup& group : rules.groups) {
    const Count count = counts_[group.whole];
    const float level = margins_.level(group.whole);
    Count confident = 0;
    float heights = 0;
    for (const Entry* end = antecedent + group.held; antecedent != end; ++antecedent) {
      confident -= Count(count >= margins_.needed(*antecedent));
      heights -= SmoothStep(level - margins_.bar(*antecedent), inverse_width).height;
    }
    for (const Entry* end = antecedent + group.unheld; antecedent != end; ++antecedent) {
      confident += Count(count >= margins_.needed(*antecedent));
      heights += SmoothStep(level - margins_.bar(*antecedent), inverse_width).height;
    }
    score.side_effects += group.held + (count >= ledger_->stated.min_count ? confident : 0);
    score.smooth += double(group.held) + double(SmoothStep(level, inverse_width).height * heights);
  }
  for (const TrackedRule& rule : ledger_->kept) {
    const Count shortfall = -ledger_->stated.slack(counts_of(rule));
    if (shortfall <= 0) continue;
    ++score.broken_keeps;
    score.smooth += keep_weight(*ledger_) * (1 + double(shortfall) / double(ledger_->reach));
  }
  return score;
}

std::optional<TrackedRule> Tally::pick_flipped_rule(Random& random, double distance) {
  for (const TrackedRule& rule : ledger_->kept) {
    if (!ledger_->stated.holds(counts_of(rule)) && random.chance(0.5)) return rule;
  }
  const RuleList& rules = begin_pass(distance);
  std::optional<TrackedRule> picked;
  double least = std::numeric_limits<double>::infinity();
  const Entry* antecedent = rules.antecedents.data();
  for (const RuleGroup& group : rules.groups) {
    const float level = margins_.level(group.whole);
    for (std::uint32_t rule = 0; rule < group.held + group.unheld; ++rule, ++antecedent) {
      const float margin = level - std::max(0.0F, margins_.bar(*antecedent));
      if ((margin > 0) == (rule < group.held)) continue;
      const double draw = (std::abs(margin) + 1) * random.uniform();
      if (draw >= least) continue;
      least = draw;
      picked = TrackedRule{group.whole, *antecedent};
    }
  }
  return picked;
}

void Tally::set_prices(double blur) {
  const RuleList& rules = begin_pass(spread * blur);
  std::ranges::fill(slopes_, 0);
  const auto inverse_width = float(1 / (spread * blur));
  const auto confidence = float(ledger_->stated.confidence.value());
  const Entry* antecedent = rules.antecedents.data();
  for (const RuleGroup& group : rules.groups) {
    const float level = margins_.level(group.whole);
    const SmoothStep support(level, inverse_width);
    float heights = 0;
    float slopes = 0;
    const auto add_rules = [&](std::uint32_t number, float worth) {
      const float antecedent_worth = worth * confidence * support.height;
      for (const Entry* end = antecedent + number; antecedent != end; ++antecedent) {
        const SmoothStep step(level - margins_.bar(*antecedent), inverse_width);
        heights += worth * step.height;
        slopes += worth * step.slope;
        slopes_[*antecedent] -= antecedent_worth * step.slope;
      }
    };
    add_rules(group.held, 1);
    add_rules(group.unheld, -1);
    slopes_[group.whole] += support.slope * heights + support.height * slopes;
  }
  add_barriers(float(blur));
  pack_prices(blur);
}

void Tally::pack_prices(double blur) {
  // The bits of floats that are not negative compare as the floats do, and this way the loop is vectorised.
  std::int32_t largest = 0;
  for (const float slope : slopes_) largest = std::max(largest, std::bit_cast<std::int32_t>(std::abs(slope)));
  price_unit_ = std::max<double>(std::bit_cast<float>(largest), 1 / blur) / price_steps;
  const auto scale = float(1 / price_unit_);
  for (std::size_t entry = 0; entry < slopes_.size(); ++entry) {
    packed_[entry] = std::int64_t(std::int32_t(slopes_[entry] * scale)) * (std::int64_t{1} << credit_bits);
  }
}

// Prices that steer edits away from kept rules and guards before they are reached.
void Tally::add_barriers(float blur) {
  const Thresholds& stated = ledger_->stated;
  for (const TrackedRule& rule : ledger_->kept) {
    const RuleCounts counts = counts_of(rule);
    const float nearness = std::clamp(1 - float(stated.slack(counts)) / (2 * blur), 0.0F, 1.0F);
    const float price = float(keep_weight(*ledger_)) / blur * nearness * nearness;
    slopes_[rule.whole] += price;
    if (stated.needed(counts.antecedent) == stated.min_count) continue;
    slopes_[rule.antecedent] -= price * float(stated.confidence.value());
  }
  for (Count guard = ledger_->itemsets.bearers_end; guard < ledger_->itemsets.guards_end; ++guard) {
    slopes_[guard] -= SmoothStep(float(counts_[guard] - stated.min_count), 1 / (float(spread) * blur)).slope;
  }
}

void Tally::add_price(Entry entry, double price) {
  const double steps = std::clamp(price / price_unit_, -64 * price_steps, 64 * price_steps);
  packed_[entry] += std::int64_t(steps) * (std::int64_t{1} << credit_bits);
}

void Tally::credit(TrackedRule secret, double weight, double antecedent_rate) {
  const auto whole = std::int64_t(std::ceil(weight / credit_unit));
  packed_[secret.whole] += whole;
  packed_[secret.antecedent] -= std::int64_t(double(whole) * (1 - antecedent_rate));
}

Quote Tally::quote(std::span<const Entry> lowered, std::span<const Entry> raised) const {
  std::int64_t sum = 0;
  for (const Entry entry : lowered) sum += packed_[entry];
  for (const Entry entry : raised) sum -= packed_[entry];
  const std::int64_t price = (sum + (std::int64_t{1} << (credit_bits - 1))) >> credit_bits;
  const std::int64_t credit = sum - price * (std::int64_t{1} << credit_bits);
  return {double(price) * price_unit_, double(credit) * credit_unit};
}

}  // namespace ruleveil::priced
