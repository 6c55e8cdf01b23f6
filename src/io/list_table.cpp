#include <fmt/core.h>

#include <algorithm>

#include "core/notation.hpp"
#include "io/list_text.hpp"

namespace ruleveil {
namespace {

// One long set does not push the columns of every other line off the screen.
constexpr std::size_t widest_aligned = 70;

// The columns that a text takes on a terminal, up to the widest that is aligned.
std::size_t width_of(std::string_view text) {
  return widest_aligned - (fmt::formatted_size("{:<{}}", text, widest_aligned) - text.size());
}

}  // namespace

ListTable::ListTable(ListColumns columns) : columns_(std::move(columns)), rows_(1) {
  rows_[0] = {"itemset", "count"};
  if (columns_.for_rules) rows_[0] = {"antecedent", "   consequent", "count"};
  for (const std::string_view measure : columns_.measures) rows_[0].emplace_back(measure);
}

std::string ListTable::shown(ItemSpan items) const {
  std::string text;
  for (const Item item : items) {
    text += (text.empty() ? "{" : ", ") +
            typed_name(columns_.labels.empty() ? columns_.dictionary.name(item) : columns_.label(item));
  }
  // A name must not be able to steer the terminal.
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
  std::ranges::replace_if(text, is_control, '?');
  return text + '}';
}

void ListTable::add_line(const ListLine& line) {
  std::vector<std::string>& row = rows_.emplace_back(1, shown(line.items));
  if (columns_.for_rules) row.push_back("=> " + shown(line.consequent));
  row.push_back(std::to_string(line.count));
  for (const double value : line.measures) row.push_back(fmt::format("{:#.4g}", value));
}

std::string ListTable::text() const {
  std::vector<std::size_t> widths(rows_[0].size());
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], width_of(row[column]));
    }
  }
  const std::size_t sets = columns_.for_rules ? 2 : 1;
  std::string text;
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += column < sets ? fmt::format("{:<{}}", row[column], widths[column])
                            : fmt::format("{:>{}}", row[column], widths[column]);
      text += column + 1 < row.size() ? "  " : "\n";
    }
  }
  return text;
}

}  // namespace ruleveil
