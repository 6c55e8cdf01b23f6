#include "hiding/priced/tally.hpp"

#include <algorithm>
#include <cmath>

namespace ruleveil::priced {
namespace {

constexpr int credit_bits = 26;
constexpr double credit_unit = 1.0 / 256;
constexpr double price_steps = 0x1p30;  // of all prices together, which leaves room for add_price

// A step from 0 to 1 at margin 0, smoothed, and its slope. Only arithmetic is used: it rounds alike everywhere.
struct SmoothStep {
  float height;
  float slope;

  SmoothStep(float margin, float blur) {
    const float inverse = 1 / (std::abs(margin) + blur);
    height = 0.5F + 0.5F * margin * inverse;
    slope = 0.5F * blur * inverse * inverse;
  }
};

// Breaking a kept rule must cost more than any side effects that it could save.
double keep_weight(const Ledger& ledger) { return 10 + double(ledger.antecedents.size()); }

}  // namespace

Tally::Tally(const Ledger& ledger, std::vector<Count> counts)
    : ledger_(&ledger),
      counts_(std::move(counts)),
      seen_(counts_.size(), -1),
      needed_(counts_.size()),
      bars_(counts_.size()),
      levels_(counts_.size()),
      slopes_(counts_.size()),
      packed_(counts_.size()) {}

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
  const Count least_count = ledger_->lowered.least_count();
  for (const Entry entry : entries) {
    if (ledger_->is_guard(entry)) room = std::min(room, least_count - 1 - counts_[entry]);
  }
  return room;
}

void Tally::refresh_margins() {
  const Thresholds& stated = ledger_->stated;
  for (Count entry = 0; entry < ledger_->itemsets.bearers_end; ++entry) {
    if (seen_[entry] == counts_[entry]) continue;
    seen_[entry] = counts_[entry];
    needed_[entry] = stated.confidence.ceiling_of(counts_[entry]);
    bars_[entry] = float(needed_[entry] - stated.min_count);
    levels_[entry] = float(counts_[entry] - stated.min_count) + 0.5F;
  }
}

Score Tally::score(double blur) {
  refresh_margins();
  const auto width = float(blur);
  Score score{.side_effects = ledger_->certain_losses, .smooth = double(ledger_->certain_losses)};
  const Entry* antecedent = ledger_->antecedents.data();
  for (const RuleGroup& group : ledger_->groups) {
    const Count count = counts_[group.whole];
    const float level = levels_[group.whole];
    Count confident = 0;
    float heights = 0;
    for (const Entry* end = antecedent + group.held; antecedent != end; ++antecedent) {
      confident -= Count(count >= needed_[*antecedent]);
      heights -= SmoothStep(level - bars_[*antecedent], width).height;
    }
    for (const Entry* end = antecedent + group.unheld; antecedent != end; ++antecedent) {
      confident += Count(count >= needed_[*antecedent]);
      heights += SmoothStep(level - bars_[*antecedent], width).height;
    }
    score.side_effects += group.held + (count >= ledger_->stated.min_count ? confident : 0);
    score.smooth += double(group.held) + double(SmoothStep(level, width).height * heights);
  }
  for (const TrackedRule& rule : ledger_->kept) {
    const Count shortfall = -ledger_->stated.slack(counts_of(rule));
    if (shortfall <= 0) continue;
    ++score.broken_keeps;
    score.smooth += keep_weight(*ledger_) * (1 + double(shortfall) / double(ledger_->reach));
  }
  const std::vector<Count>& original = ledger_->itemsets.table.counts;
  for (std::size_t entry = 0; entry < counts_.size(); ++entry) {
    score.exact &= std::abs(counts_[entry] - original[entry]) <= ledger_->reach;
  }
  return score;
}

std::optional<TrackedRule> Tally::pick_flipped_rule(Random& random) {
  for (const TrackedRule& rule : ledger_->kept) {
    if (!ledger_->stated.holds(counts_of(rule)) && random.chance(0.5)) return rule;
  }
  refresh_margins();
  std::optional<TrackedRule> picked;
  double least = std::numeric_limits<double>::infinity();
  const Entry* antecedent = ledger_->antecedents.data();
  for (const RuleGroup& group : ledger_->groups) {
    const float level = levels_[group.whole];
    for (std::uint32_t rule = 0; rule < group.held + group.unheld; ++rule, ++antecedent) {
      const float margin = level - std::max(0.0F, bars_[*antecedent]);
      if ((margin > 0) == (rule < group.held)) continue;
      const double distance = (std::abs(margin) + 1) * random.uniform();
      if (distance >= least) continue;
      least = distance;
      picked = TrackedRule{group.whole, *antecedent};
    }
  }
  return picked;
}

void Tally::set_prices(double blur) {
  refresh_margins();
  std::ranges::fill(slopes_, 0);
  const auto width = float(blur);
  const auto confidence = float(ledger_->stated.confidence.value());
  const Entry* antecedent = ledger_->antecedents.data();
  for (const RuleGroup& group : ledger_->groups) {
    const float level = levels_[group.whole];
    const SmoothStep support(level, width);
    float heights = 0;
    float slopes = 0;
    const auto add_rules = [&](std::uint32_t rules, float worth) {
      const float antecedent_worth = worth * confidence * support.height;
      for (const Entry* end = antecedent + rules; antecedent != end; ++antecedent) {
        const SmoothStep step(level - bars_[*antecedent], width);
        heights += worth * step.height;
        slopes += worth * step.slope;
        slopes_[*antecedent] -= antecedent_worth * step.slope;
      }
    };
    add_rules(group.held, 1);
    add_rules(group.unheld, -1);
    slopes_[group.whole] += support.slope * heights + support.height * slopes;
  }
  add_barriers(width);
  double total = 0;
  for (const float slope : slopes_) total += std::abs(slope);
  price_unit_ = std::max(total, 1 / blur) / price_steps;
  const auto scale = float(1 / price_unit_);
  for (std::size_t entry = 0; entry < slopes_.size(); ++entry) {
    packed_[entry] = std::int64_t(slopes_[entry] * scale) * (std::int64_t{1} << credit_bits);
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
    slopes_[guard] -= SmoothStep(float(counts_[guard] - stated.min_count), blur).slope;
  }
}

void Tally::add_price(Entry entry, double price) {
  const double steps = std::clamp(price / price_unit_, -8 * price_steps, 8 * price_steps);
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

Count Tally::work_of_pass() const {
  return 3 * Count(ledger_->antecedents.size()) + 12 * Count(ledger_->groups.size()) + 5 * Count(counts_.size()) +
         20 * Count(ledger_->secrets.size() + ledger_->kept.size());
}

}  // namespace ruleveil::priced
