#include "ruleveil/thresholds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <string>

#include "ruleveil/error.hpp"

namespace ruleveil {
namespace {

constexpr int most_decimals = 18;  // the denominator must fit in a Count

// digits / 10^decimals
struct Decimal {
  Count digits = 0;
  Count decimals = 0;
};

template <class Integer>
bool parse_whole(std::string_view text, Integer& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size();
}

std::optional<Decimal> parse_decimal(std::string_view text) {
  Decimal result;
  if (text.ends_with('%')) {
    result.decimals = 2;
    text.remove_suffix(text.ends_with(" %") ? 2 : 1);
  }
  if (const auto mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::int16_t exponent = 0;
    if (!parse_whole(text.substr(mark + 1), exponent)) return std::nullopt;
    result.decimals -= exponent;
    text = text.substr(0, mark);
  }
  std::string digits(text);
  // A decimal comma is unambiguous here, since no threshold reaches a thousand.
  if (const auto point = digits.find_first_of(".,"); point != std::string::npos) {
    digits.erase(point, 1);
    result.decimals += Count(digits.size() - point);
  }
  if (!parse_whole(digits, result.digits)) return std::nullopt;
  return result;
}

Count lowered(Count rows, Fraction margin) {
  return margin.numerator == 0 ? rows : std::max<Count>(1, rows - margin.ceiling_of(rows));
}

}  // namespace

Count Fraction::ceiling_of(Count whole) const {
  return Count((__int128_t(whole) * numerator + denominator - 1) / denominator);
}

Count Fraction::floor_of(Count whole) const { return Count(__int128_t(whole) * numerator / denominator); }

Fraction parse_fraction(std::string_view text, std::string_view option) {
  const auto decimal = parse_decimal(text);
  if (decimal && decimal->decimals > most_decimals) {
    throw input_error(fmt::format("{} {} has more than {} decimals; round it", option, text, most_decimals));
  }
  Count denominator = 1;
  for (Count place = 0; decimal && place < decimal->decimals; ++place) denominator *= 10;
  if (!decimal || decimal->decimals < 0 || decimal->digits < 0 || decimal->digits > denominator) {
    throw input_error(fmt::format(
        "{} {} is neither a fraction from 0 to 1 nor a percentage up to 100%; write it like 0.05 or 5%", option, text));
  }
  const Count divisor = std::gcd(decimal->digits, denominator);
  return {decimal->digits / divisor, denominator / divisor};
}

Count Thresholds::least_count() const { return lowered(min_count, margin); }

Count Thresholds::needed(Count antecedent) const {
  return lowered(std::max(min_count, confidence.ceiling_of(antecedent)), margin);
}

Thresholds StatedThresholds::for_rows(Count rows) const {
  if (support.has_value() == min_count.has_value()) {
    throw input_error("give either --min-support (such as 1%) or --min-count (such as 50)");
  }
  return {std::max<Count>(1, support ? support->ceiling_of(rows) : *min_count), confidence.value_or(Fraction{})};
}

}  // namespace ruleveil
