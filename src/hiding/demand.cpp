#include "hiding/demand.hpp"

#include <algorithm>
#include <cmath>

namespace ruleveil {
namespace {

constexpr double least_depth = 1;
constexpr double greatest_depth = 3;

// The rows that a rule needs by one threshold, and their standard error.
struct Requirement {
  double rows = 0;
  double error = 0;
};

Requirement by_support(const Thresholds& thresholds, Count rows) {
  const auto least = double(thresholds.min_count);
  const double variance = least * (1 - least / double(std::max<Count>(1, rows)));
  return {least, variance > 0 ? std::sqrt(variance) : 1};
}

Requirement by_confidence(const Thresholds& thresholds, Count antecedent) {
  const double confidence = thresholds.confidence.value();
  const double rows = confidence * double(antecedent);
  return {rows, std::sqrt(std::max(1.0, rows * (1 - confidence)))};
}

// The fewest rows that are nearer to the requirement than the drawn depth. A wide margin moves the range of depths
// down, and the limit of half the rows with it, so that the depths still differ.
Count fewest_exposed(Requirement requirement, double margin, double draw) {
  const double margin_rows = margin * requirement.rows;
  const double drawn = std::max(least_depth * requirement.error, margin_rows) +
                       draw * (greatest_depth - least_depth) * requirement.error;
  const double most = std::max(requirement.rows / 2, std::min(2 * margin_rows, (requirement.rows + margin_rows) / 2));
  return Count(requirement.rows - std::min(drawn, most)) + 1;
}

}  // namespace

double depth_of(RuleCounts counts, const Thresholds& stated, Count rows) {
  const auto errors_below = [&](Requirement requirement) {
    return (requirement.rows - double(counts.whole)) / requirement.error;
  };
  return std::max(errors_below(by_support(stated, rows)), errors_below(by_confidence(stated, counts.antecedent)));
}

struct Demand::Run {
  RuleCounts earlier;
  Demand demand;

  Count needed(Count antecedent) const {
    return std::max<Count>(1, demand.needed_alone(earlier.antecedent + antecedent) - earlier.whole);
  }
};

Demand::Demand(const Thresholds& lowered, Count rows, std::optional<DepthDraws> draws)
    : lowered_(lowered), least_count_(lowered.least_count()) {
  if (!draws || lowered.margin.numerator == 0) return;
  draws_ = draws;
  least_count_ =
      std::min(least_count_, fewest_exposed(by_support(lowered, rows), lowered.margin.value(), draws->support));
}

Demand Demand::fewer_rows_than(Count ceiling) {
  Demand demand;
  demand.has_thresholds_ = false;
  demand.least_count_ = demand.ceiling_ = ceiling;
  return demand;
}

Count Demand::needed(Count antecedent) const {
  Count fewest = needed_alone(antecedent);
  if (!runs_) return fewest;
  for (const Run& run : *runs_) fewest = std::min(fewest, run.needed(antecedent));
  return fewest;
}

Count Demand::needed_alone(Count antecedent) const {
  if (asks_for_rarity()) return ceiling_;
  if (!draws_) return std::min(ceiling_, lowered_.needed(antecedent));
  const Count by_margin = Thresholds{1, lowered_.confidence, lowered_.margin}.needed(antecedent);
  const Count by_depth =
      fewest_exposed(by_confidence(lowered_, antecedent), lowered_.margin.value(), draws_->confidence);
  return std::max(least_count_, std::min({by_margin, by_depth, ceiling_}));
}

double Demand::progress_without_antecedent(Count whole, Count needed) const {
  if (needed == least_count_ || needed == least_count() || needed == ceiling_) return 1;
  const double by_support = double(whole - needed + 1) / double(std::max<Count>(1, whole - least_count() + 1));
  return std::max({1 - lowered_.confidence.value(), by_support, 1e-6});
}

double Demand::rows_to_dilute(RuleCounts counts) const {
  const double confidence = lowered_.confidence.value() * (1 - lowered_.margin.value());
  if (counts.whole >= ceiling_ || confidence == 0) return std::numeric_limits<double>::infinity();
  const double to_threshold = std::floor(double(counts.whole) / confidence) - double(counts.antecedent) + 1;
  return std::max({1.0, runs_ ? 0 : to_threshold, double(slack(counts)) / confidence});
}

Demand Demand::and_also(const Demand& other) const {
  Demand both = has_thresholds_ ? *this : other;
  both.least_count_ = std::min(least_count_, other.least_count_);
  both.ceiling_ = std::min(ceiling_, other.ceiling_);
  if (other.has_thresholds_) both.lowered_.min_count = std::min(both.lowered_.min_count, other.lowered_.min_count);
  both.least_count_in_runs_ = std::min(least_count_in_runs_, other.least_count_in_runs_);
  both.runs_ = runs_ ? runs_ : other.runs_;
  if (runs_ && other.runs_) {
    std::vector<Run> runs = *runs_;
    runs.insert(runs.end(), other.runs_->begin(), other.runs_->end());
    both.runs_ = std::make_shared<const std::vector<Run>>(std::move(runs));
  }
  if (draws_ && other.draws_) {
    both.draws_ = {std::max(draws_->support, other.draws_->support),
                   std::max(draws_->confidence, other.draws_->confidence)};
  }
  return both;
}

Demand Demand::and_after(RuleCounts earlier, const Demand& of_run) const {
  const Run run{earlier, of_run};
  Demand together = fewer_rows_than(std::numeric_limits<Count>::max());
  together.runs_ = std::make_shared<const std::vector<Run>>(1, run);
  together.least_count_in_runs_ = run.needed(0);
  return and_also(together);
}

Demand Demand::by_support_alone() const { return and_also(fewer_rows_than(least_count())); }

Demand Demand::for_release(Count min_count, Count rows) const {
  if (!has_thresholds_ || min_count == lowered_.min_count) return *this;
  const Demand demand({min_count, lowered_.confidence, lowered_.margin}, rows, draws_);
  return asks_for_rarity() ? demand.by_support_alone() : demand;
}

}  // namespace ruleveil
