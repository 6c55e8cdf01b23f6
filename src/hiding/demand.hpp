#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "ruleveil/thresholds.hpp"

// How far from holding a hidden rule must be. Every method and the verification ask here.
namespace ruleveil {

// How far a rule is from holding in a database of so many rows, in standard errors; not above zero if it holds. At
// depth d, a random half of the rows shows it with a chance of about Φ(-d).
double depth_of(RuleCounts counts, const Thresholds& stated, Count rows);

// Where between the least and the greatest depth a rule must lie, from 0 to 1, for either way of being hidden.
struct DepthDraws {
  double support = 0;
  double confidence = 0;
};

// For a rule that has a depth already and gets a second one, by descriptions or in a part of the data. Another draw
// over the whole range would take most rules to the deep end.
inline constexpr double greatest_second_draw = 1.0 / 3;

// What hiding asks of one rule: to lie below the thresholds by the margin and, if it has draws, by its own depth.
class Demand {
 public:
  Demand() = default;
  // `lowered` carries the margin. Without a margin there is no depth either.
  Demand(const Thresholds& lowered, Count rows, std::optional<DepthDraws> draws = {});
  // Asks for nothing else.
  static Demand fewer_rows_than(Count ceiling);

  // In fewer rows than this the rule is hidden, whatever its confidence.
  Count least_count() const { return std::min(least_count_, least_count_in_runs_); }
  // Whether nothing but being in fewer rows than that hides it.
  bool asks_for_rarity() const { return ceiling_ == least_count_; }
  // The fewest rows in which it is exposed, if its antecedent has this count.
  Count needed(Count antecedent) const;
  Count slack(RuleCounts counts) const { return counts.whole - needed(counts.antecedent); }
  bool exposes(RuleCounts counts) const { return counts.whole >= least_count() && slack(counts) >= 0; }
  // The rows that it must lose if its antecedent keeps its count; none once it is hidden.
  Count rows_owed(RuleCounts counts) const {
    return counts.whole < least_count() ? 0 : std::max<Count>(0, slack(counts) + 1);
  }

  // About how much of a row's progress towards hiding is made if the row loses the antecedent along with the whole.
  double progress_without_antecedent(Count whole, Count needed) const;
  // About how many rows must gain the antecedent without the consequent to hide an exposed rule; infinite if no
  // number would do.
  double rows_to_dilute(RuleCounts counts) const;

  // Asks for all that either does.
  Demand and_also(const Demand& other) const;
  // Also asks that `of_run` be met by these rows together with earlier ones, which have those counts. Being in none
  // of these rows always meets it, since no edit of them could do more.
  Demand and_after(RuleCounts earlier, const Demand& of_run) const;
  // Asks for the whole to be in fewer rows than the least count, however low the confidence.
  Demand by_support_alone() const;
  // The same draws, for a release with another number of rows.
  Demand for_release(Count min_count, Count rows) const;

 private:
  struct Run;
  Count needed_alone(Count antecedent) const;

  Thresholds lowered_;
  bool has_thresholds_ = true;
  std::optional<DepthDraws> draws_;
  Count least_count_ = 1;
  Count ceiling_ = std::numeric_limits<Count>::max();  // exposes the rule at any confidence
  std::shared_ptr<const std::vector<Run>> runs_;       // see and_after
  Count least_count_in_runs_ = std::numeric_limits<Count>::max();
};

}  // namespace ruleveil
