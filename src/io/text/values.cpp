#include "io/text/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/spelling.hpp"

#include "io/text/records.hpp"

namespace ruleveil::text {
namespace {

constexpr std::string_view no_break_space = "\xc2\xa0";

// With the words that spreadsheets write in German and French.
constexpr std::array<std::string_view, 7> true_words{"true", "t", "yes", "y", "x", "wahr", "vrai"};
constexpr std::array<std::string_view, 6> false_words{"false", "f", "no", "n", "falsch", "faux"};

std::size_t digits_from(std::string_view text, std::size_t place) {
  return std::min(text.find_first_not_of("0123456789", place), text.size()) - place;
}

bool may_group_thousands(std::string_view text, std::size_t mark) {
  const std::size_t first = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  const std::size_t leading = digits_from(text, first);
  return digits_from(text, mark + 1) == 3 && leading >= 1 && leading <= 3 && text[first] != '0';
}

std::optional<double> parse_plain(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
  if (read.ec != std::errc{} || read.ptr != text.data() + text.size() || std::isnan(number)) return std::nullopt;
  return number;
}

template <std::size_t size>
bool is_among(std::string_view text, const std::array<std::string_view, size>& words) {
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    return std::equal(word.begin(), word.end(), text.begin(), text.end(),
                      [](char lower, char any) { return lower == (any | 0x20); });
  });
}

}  // namespace

char evident_decimal_mark(std::string_view text) {
  const std::size_t last = text.find_last_of(".,");
  if (last == nowhere) return 0;
  const char other = text[last] == '.' ? ',' : '.';
  const bool repeated = text.find(text[last]) != last;
  if (!repeated && text.find(other) == nowhere && may_group_thousands(text, last)) return 0;
  const char mark = repeated ? other : text[last];
  return parse_number(text, mark) ? mark : char(0);
}

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  if (decimal_mark == '.' || text.find('.') == nowhere) {
    if (const auto number = parse_plain(text)) return number;
  }
  std::string plain;
  for (std::size_t place = 0; place < text.size(); ++place) {
    if (text[place] == decimal_mark) {
      plain += '.';
    } else if (text.substr(place).starts_with(no_break_space) && may_group_thousands(text, place + 1)) {
      ++place;
    } else if (std::string_view(".,' ").find(text[place]) == nowhere) {
      plain += text[place];
    } else if (plain.find('.') != nowhere || !may_group_thousands(text, place)) {
      return std::nullopt;
    }
  }
  return parse_plain(plain);
}

std::optional<Count> parse_whole_number(std::string_view text) {
  Count number = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
  return is_whole_number(text) && read.ec == std::errc{} ? std::optional(number) : std::nullopt;
}

std::optional<bool> parse_flag(std::string_view text) {
  if (text.empty() || text == "0") return false;
  if (text == "1" || is_among(text, true_words)) return true;
  if (is_among(text, false_words)) return false;
  // Either decimal mark gives the same sign.
  auto quantity = parse_number(text, '.');
  if (!quantity) quantity = parse_number(text, ',');
  if (!quantity || *quantity < 0) return std::nullopt;
  return *quantity > 0;
}

std::string bin_name(const std::vector<double>& cuts, std::size_t bin) {
  const std::string low = bin == 0 ? "-inf" : fmt::format("{}", cuts[bin - 1]);
  return bin == cuts.size() ? fmt::format("({}..inf)", low) : fmt::format("({}..{}]", low, cuts[bin]);
}

}  // namespace ruleveil::text
