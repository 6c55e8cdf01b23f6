#include "mining/measures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <limits>
#include <string>

#include "ruleveil/error.hpp"

namespace ruleveil {
namespace {

// Each measure is one division of exact products, so that equal fractions give equal numbers.
using Wide = __int128_t;

double ratio(Wide above, Wide below) { return double(above) / double(below); }

// How far the rule is from independence, times the square of the rows.
Wide excess(const Contingency& counts) {
  return Wide(counts.whole) * counts.rows - Wide(counts.antecedent) * counts.consequent;
}

double support_of(const Contingency& counts) { return double(counts.whole) / double(counts.rows); }

double confidence_of(const Contingency& counts) { return double(counts.whole) / double(counts.antecedent); }

double leverage_of(const Contingency& counts) { return ratio(excess(counts), Wide(counts.rows) * counts.rows); }

double conviction_of(const Contingency& counts) {
  if (counts.whole == counts.antecedent) return std::numeric_limits<double>::infinity();
  return ratio(Wide(counts.antecedent) * (counts.rows - counts.consequent),
               Wide(counts.rows) * (counts.antecedent - counts.whole));
}

double jaccard_of(const Contingency& counts) {
  return ratio(counts.whole, counts.antecedent + counts.consequent - counts.whole);
}

double kulczynski_of(const Contingency& counts) {
  return ratio(Wide(counts.whole) * (counts.antecedent + counts.consequent),
               2 * Wide(counts.antecedent) * counts.consequent);
}

double zhang_of(const Contingency& counts) {
  const Wide scale = std::max(Wide(counts.whole) * (counts.rows - counts.antecedent),
                              Wide(counts.antecedent) * (counts.consequent - counts.whole));
  return scale == 0 ? 0 : ratio(excess(counts), scale);
}

constexpr std::array<Measure, 8> all_measures = {{{"support", support_of},
                                                  {"confidence", confidence_of},
                                                  {"lift", lift_of},
                                                  {"leverage", leverage_of},
                                                  {"conviction", conviction_of},
                                                  {"jaccard", jaccard_of},
                                                  {"kulczynski", kulczynski_of},
                                                  {"zhang", zhang_of}}};

}  // namespace

std::span<const Measure> measures() { return all_measures; }

Measure measure_named(std::string_view name, std::string_view option) {
  std::string known;
  for (const Measure& measure : all_measures) {
    if (boost::algorithm::iequals(measure.name, name)) return measure;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", measure.name);
  }
  throw input_error(fmt::format("{} knows no measure {}; choose from {}", option, name, known));
}

double lift_of(const Contingency& counts) {
  return ratio(Wide(counts.whole) * counts.rows, Wide(counts.antecedent) * counts.consequent);
}

std::optional<Count> hidden_counter(const Contingency& counts, const StatedThresholds& thresholds) {
  std::optional<Count> least;
  const auto consider = [&](const std::optional<Fraction>& threshold, Count denominator) {
    if (!threshold || threshold->numerator == 0) return;
    const Wide counter = Wide(counts.whole) * threshold->denominator / threshold->numerator - denominator + 1;
    least = Count(std::min<Wide>(counter, least.value_or(std::numeric_limits<Count>::max())));
  };
  consider(thresholds.confidence, counts.antecedent);
  consider(thresholds.support, counts.rows);
  return least;
}

}  // namespace ruleveil
