#include <algorithm>
#include <set>

#include "io/text/list_cell.hpp"
#include "io/text/sample.hpp"
#include "io/text/values.hpp"

namespace ruleveil::text {
namespace {

// The rows that it takes to rule out chance.
constexpr std::size_t least_rows_of_words = 3;
constexpr std::size_t least_rising_rows = 8;
constexpr std::size_t least_rows_of_numbers = 20;

// What follows the first cell.
std::vector<std::string> later_names(const Record& row, const Shape& shape) {
  std::vector<std::string> names;
  std::string scratch;
  CellList list;
  for (std::size_t cell = 1; cell < row.cells.size(); ++cell) {
    if (!shape.holds_items(cell) || shape.is_missing(row.cells[cell])) continue;
    list.elements = {row.cells[cell]};
    if (shape.holds_lists(cell)) parse_list(value_of(row.cells[cell], shape.dialect, scratch), shape.lists.split, list);
    for (const Cell& element : list.elements) names.emplace_back(element.text);
  }
  return names;
}

bool counts_names(double number, const std::vector<std::string>& names) {
  return number == double(names.size()) || number == double(std::set(names.begin(), names.end()).size());
}

}  // namespace

LeadingNumber find_leading_number(const Sample& sample, const Shape& shape) {
  std::vector<double> numbers;
  std::size_t counts = 0;
  Count words_over_numbers = 0;
  for (const Record& row : sample) {
    const std::optional<double> number = parse_number(row.cells[0].text, '.');
    if (!number) continue;
    numbers.push_back(*number);
    const std::vector<std::string> names = later_names(row, shape);
    const bool may_count_items = 10 * (numbers.size() - 1 - counts) <= sample.size();
    counts += std::size_t(may_count_items && counts_names(*number, names));
    for (const std::string& name : names) words_over_numbers += is_whole_number(name) ? -1 : 1;
  }
  // A few slips do not make items of all the other numbers.
  if (10 * numbers.size() < 9 * sample.size()) return LeadingNumber::none;
  const bool counts_items = 10 * counts >= 9 * numbers.size();
  const bool of_words = words_over_numbers > 0;
  if (numbers.size() < (of_words ? least_rows_of_words : least_rows_of_numbers)) return LeadingNumber::none;
  const auto is_usual = [&](double number) {
    return 10 * std::ranges::count(numbers, number) > 8 * Count(numbers.size());
  };
  const bool varies = !is_usual(numbers.front()) && !is_usual(numbers.back());
  if (counts_items && (of_words || (varies && counts == numbers.size()))) return LeadingNumber::item_count;
  if (words_over_numbers == 0 || std::ranges::adjacent_find(numbers, std::greater_equal()) != numbers.end())
    return LeadingNumber::none;
  const bool consecutive = numbers.back() - numbers.front() == double(numbers.size() - 1);
  return consecutive || (of_words && numbers.size() >= least_rising_rows) ? LeadingNumber::row_number
                                                                          : LeadingNumber::none;
}

}  // namespace ruleveil::text
