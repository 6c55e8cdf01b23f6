#include "report/phrases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ruleveil {
namespace {

// In a terminal's columns. fmt pads by that measure, but offers it in no other way.
std::size_t width_of(const std::string& text) {
  const std::size_t ample = 2 * text.size();
  return ample - (fmt::format("{:<{}}", text, ample).size() - text.size());
}

}  // namespace

std::string percent(Count part, Count whole) {
  if (part == 0 || whole == 0) return "0%";
  __int128_t scaled = __int128_t(part) * 100;
  int decimals = 0;
  double scale = 1;
  for (; scaled / whole < 100; ++decimals, scale *= 10) scaled *= 10;
  const auto digits = Count(scaled / whole);
  return fmt::format("{:.{}f}%", double(digits) / scale, decimals);
}

std::string percent(Fraction share) { return fmt::format("{:.12g}%", share.value() * 100); }

std::string rough_percent(double share) {
  constexpr Count scale = 1'000'000'000;
  return percent(std::llround(std::min(share, 1e9) * scale), scale);
}

std::string signed_percent(double change) {
  return fmt::format("{}{}", change > 0 ? "+" : change < 0 ? "-" : "", rough_percent(std::abs(change)));
}

std::string amount_text(double amount) {
  std::string text = fmt::format("{:.{}f}", std::abs(amount), amount == std::floor(amount) ? 0 : 2);
  for (auto place = Count(std::min(text.find('.'), text.size())) - 3; place > 0; place -= 3)
    text.insert(text.begin() + place, ',');
  return amount < 0 ? '-' + text : text;
}

std::string listed_in_words(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : &word == &words.back() ? " and " : ", ") + word;
  return text;
}

std::string aligned(const std::vector<std::vector<std::string>>& rows, std::string_view alignments) {
  std::vector<std::size_t> widths(alignments.size());
  const auto runs_on = [&](const std::vector<std::string>& row, std::size_t column) {
    return column + 1 == row.size() && (alignments[column] == 'l' || row.size() < alignments.size());
  };
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (!runs_on(row, column)) widths[column] = std::max(widths[column], width_of(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(runs_on(row, column) ? 0 : widths[column] - width_of(row[column]), ' ');
      text += "  " + (alignments[column] == 'r' ? padding + row[column] : row[column] + padding);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace ruleveil
