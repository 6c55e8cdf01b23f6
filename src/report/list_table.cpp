#include "report/list_table.hpp"

#include <fmt/core.h>

#include "core/notation.hpp"
#include "report/phrases.hpp"

namespace ruleveil {
namespace {

std::string shown(ItemSpan items, const ListColumns& columns) {
  std::string text;
  for (const Item item : items) {
    text += text.empty() ? "{" : ", ";
    text += typed_name(columns.labels.empty() ? columns.dictionary.name(item) : columns.label(item));
  }
  return printable(text) + '}';
}

}  // namespace

// The numbers come first, so that one long rule does not push those of every line off the screen.
std::string list_table(const ListColumns& columns, Count lines, const LineAt& line_at) {
  std::vector<std::vector<std::string>> rows = {{"count"}};
  for (const std::string_view measure : columns.measures) rows[0].emplace_back(measure);
  rows[0].emplace_back(columns.for_rules ? "rule" : "itemset");
  std::vector<double> values;
  for (Count place = 0; place < lines; ++place) {
    const ListLine line = line_at(place, values);
    std::vector<std::string>& row = rows.emplace_back(1, grouped_digits(line.count));
    for (const double value : line.measures) row.push_back(fmt::format("{:.4f}", value));
    row.push_back(shown(line.items, columns));
    if (columns.for_rules) row.back().append(" => ").append(shown(line.consequent, columns));
  }
  return aligned(rows, std::string(columns.measures.size() + 1, 'r') + 'l');
}

}  // namespace ruleveil
