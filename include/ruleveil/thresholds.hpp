#pragma once

#include <optional>
#include <string_view>

#include "ruleveil/rule.hpp"

namespace ruleveil {

// Exact, because in doubles 0.07 of 100 rows rounds up to 8.
struct Fraction {
  Count numerator = 0;
  Count denominator = 1;

  double value() const { return double(numerator) / double(denominator); }
  Count ceiling_of(Count whole) const;
  Count floor_of(Count whole) const;
  bool reached_by(Count part, Count whole) const {
    return __int128_t(part) * denominator >= __int128_t(whole) * numerator;
  }
  bool operator==(const Fraction&) const = default;
};

// Reads `0.01`, `1%` or `1e-2`, from 0 to 1, in lowest terms. Errors name `option`.
Fraction parse_fraction(std::string_view text, std::string_view option);

// The thresholds for a database of a known size.
struct Thresholds {
  Count min_count = 1;
  Fraction confidence;
  Fraction margin;  // lowers both thresholds by this share, and by at least one row unless it is zero

  Thresholds lowered_by(Fraction share) const { return {min_count, confidence, share}; }

  // The fewest rows in which an itemset is frequent.
  Count least_count() const;
  // The fewest rows in which a rule with this antecedent count holds.
  Count needed(Count antecedent) const;
  // The rule holds when this is not negative.
  Count slack(RuleCounts counts) const { return counts.whole - needed(counts.antecedent); }
  bool holds(RuleCounts counts) const { return slack(counts) >= 0; }
};

// The thresholds as a user gives them: a support or a count, and a confidence.
struct StatedThresholds {
  std::optional<Fraction> support;
  std::optional<Count> min_count;
  std::optional<Fraction> confidence;

  Thresholds for_rows(Count rows) const;
};

}  // namespace ruleveil
