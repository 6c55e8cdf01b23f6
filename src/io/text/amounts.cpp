#include "io/text/amounts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/text/values.hpp"

namespace ruleveil::text {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::size_t longest_unit = 6;
constexpr std::size_t least_noisy_decimals = 9;

struct AmountParts {
  std::string_view before;  // a sign or a unit
  std::string_view number;
  std::string_view after;
};

std::optional<AmountParts> parts_of(std::string_view text) {
  std::size_t first = text.find_first_of(digits);
  if (first == nowhere) return std::nullopt;
  if (text.starts_with('.') || text.starts_with("-.")) first = text.find('.');
  const std::size_t end = text.find_last_of(digits) + 1;
  if (first > longest_unit || text.size() - end > longest_unit) return std::nullopt;
  return AmountParts{text.substr(0, first), text.substr(first, end - first), text.substr(end)};
}

char find_decimal_mark(std::span<const Cell> cells, char separator) {
  for (const Cell& cell : cells) {
    const auto parts = parts_of(cell.text);
    if (const char mark = parts ? evident_decimal_mark(parts->number) : char(0)) return mark;
  }
  return separator == ';' ? ',' : '.';
}

void learn_digits(std::string_view number, AmountStyle& style) {
  const std::string_view whole = number.substr(0, number.find(style.decimal_mark));
  const std::size_t decimals = number.size() - std::min(number.size(), whole.size() + 1);
  style.has_float_noise = style.has_float_noise || decimals >= least_noisy_decimals;
  style.least_decimals = std::min(style.least_decimals, decimals);
  style.most_decimals = std::max(style.most_decimals, std::min(decimals, exact_decimals));
  if (const std::size_t mark = whole.find_first_not_of(digits); mark != nowhere && whole[mark] != 'e') {
    style.group_mark = whole.substr(mark, whole.find_first_of(digits, mark) - mark);
  } else if (whole.starts_with('0')) {
    style.least_digits = std::max(style.least_digits, whole.size());
  }
}

std::string spelled_digits(double size, const AmountStyle& style) {
  const double scale = std::pow(10.0, double(style.most_decimals));
  std::string whole = fmt::format("{:.{}f}", std::round(size * scale) / scale, style.most_decimals);
  const std::size_t point = std::min(whole.find('.'), whole.size());
  std::string decimals = whole.substr(std::min(point + 1, whole.size()));
  whole.resize(point);
  while (decimals.size() > style.least_decimals && decimals.back() == '0') decimals.pop_back();
  if (whole.size() < style.least_digits) whole.insert(0, style.least_digits - whole.size(), '0');
  for (auto place = Count(whole.size()) - 3; place > 0; place -= 3) whole.insert(place, style.group_mark);
  return decimals.empty() ? whole : whole + style.decimal_mark + decimals;
}

}  // namespace

std::optional<AmountStyle> learn_amount_style(std::span<const Cell> cells, char decimal_mark, char separator) {
  AmountStyle style{.decimal_mark = decimal_mark != 0 ? decimal_mark : find_decimal_mark(cells, separator),
                    .least_decimals = exact_decimals,
                    .quoted = true};
  std::size_t amounts = 0;
  for (const Cell& cell : cells) {
    if (!amount_in(cell.text, style)) continue;
    ++amounts;
    style.quoted = style.quoted && cell.quoted;
    learn_digits(parts_of(cell.text)->number, style);
  }
  return amounts > 0 && 10 * amounts >= 9 * cells.size() ? std::optional(style) : std::nullopt;
}

std::optional<double> amount_in(std::string_view text, const AmountStyle& style) {
  const auto parts = parts_of(text);
  const auto size = parts ? parse_number(parts->number, style.decimal_mark) : std::nullopt;
  if (!size || !std::isfinite(*size)) return std::nullopt;
  return parts->before.find('-') != nowhere ? -*size : *size;
}

std::string with_amount(const Cell& cell, double amount, const AmountStyle& style, char separator) {
  const AmountParts parts = parts_of(cell.text).value_or(AmountParts{});
  const std::string number = spelled_digits(std::abs(amount), style);
  const bool negative = amount < 0 && number.find_first_of("123456789") != nowhere;
  std::string text(parts.before);
  if (!negative) std::erase(text, '-');
  if (negative && text.find('-') == nowhere) text.insert(text.begin(), '-');
  text.append(number).append(parts.after);
  if (style.quoted || text.find(separator) != nowhere) text = in_quotes(text);
  return padded_like(cell, text);
}

}  // namespace ruleveil::text
