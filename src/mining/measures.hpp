#pragma once

#include <span>
#include <string_view>

#include "ruleveil/thresholds.hpp"

namespace ruleveil {

// The rows that hold a rule's parts, and the rows there are.
struct Contingency {
  Count whole = 0;
  Count antecedent = 0;
  Count consequent = 0;
  Count rows = 0;
};

// A measure of interest: the greater, the better the rule.
struct Measure {
  std::string_view name;
  double (*of)(const Contingency&) = nullptr;
};

// Support, confidence and lift, which every list has, then the others.
std::span<const Measure> measures();
constexpr std::size_t standard_measures = 3;

// An unknown name is an input_error that names `option`.
Measure measure_named(std::string_view name, std::string_view option);

double lift_of(const Contingency& counts);

// Belwal's hidden counter: the fewest rows that, added to both denominators, put a rule that holds under a
// threshold. No number does that under a least count and a confidence of 0.
std::optional<Count> hidden_counter(const Contingency& counts, const StatedThresholds& thresholds);

}  // namespace ruleveil
