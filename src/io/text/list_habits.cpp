#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/text/list_cell.hpp"
#include "io/text/sample.hpp"
#include "io/text/values.hpp"

// What the first rows show of lists in cells: how they are written, or that they are there without --split.
namespace ruleveil::text {
namespace {

using Values = std::vector<std::string>;

// The values of one column, or with no_column of all the cells that hold items.
Values values_in(const Sample& sample, const Shape& shape, std::size_t column) {
  Values values;
  std::string scratch;
  for (const Record& row : sample) {
    const std::size_t end = column == no_column ? row.cells.size() : std::min(column + 1, row.cells.size());
    for (std::size_t cell = column == no_column ? 0 : column; cell < end; ++cell) {
      if (shape.holds_items(cell) && !shape.is_missing(row.cells[cell]))
        values.emplace_back(value_of(row.cells[cell], shape.dialect, scratch));
    }
  }
  return values;
}

struct ListSign {
  char split = ',';
  std::string example;
};

// Two numbers in brackets may be a range.
std::optional<ListSign> find_bracketed_lists(const Values& values, char split) {
  std::size_t lists = 0;
  std::string example;
  CellList list;
  for (const std::string& value : values) {
    if (!parse_list(value, split, list) || list.open.empty()) continue;
    const std::vector<Cell>& elements = list.elements;
    const bool quoted = !elements.empty() && elements[0].quoted;
    const bool is_range =
        elements.size() == 2 && parse_number(elements[0].raw, '.') && parse_number(elements[1].raw, '.');
    lists += std::size_t(quoted || !list.open.starts_with('('));
    const bool telling = quoted || (elements.size() > 1 && !is_range && split != ' ');
    if (telling && example.empty()) example = value;
  }
  return !example.empty() && 2 * lists > values.size() ? std::optional(ListSign{split, example}) : std::nullopt;
}

// In names such as `nuts, salted` and `beans, salted`, the later part never stands first or alone. In lists it does.
std::optional<ListSign> find_joined_lists(const Values& values, char split) {
  std::set<std::string_view> leading;
  std::map<std::string_view, std::vector<Cell>> joined;
  std::set<std::size_t> lengths;
  std::size_t joined_cells = 0;
  std::size_t tight_cells = 0;  // with no space after the character
  CellList list;
  for (const std::string& value : values) {
    if (!parse_list(value, split, list) || list.elements.empty()) continue;
    leading.insert(list.elements[0].text);
    if (list.elements.size() == 1 || !list.open.empty() || parse_number(value, ',') || parse_number(value, '.'))
      continue;
    joined.emplace(value, list.elements);
    lengths.insert(list.elements.size());
    ++joined_cells;
    tight_cells += std::size_t(list.gap().size() == 1);
  }
  const auto recombined = std::size_t(std::count_if(joined.begin(), joined.end(), [&](const auto& entry) {
    return std::any_of(entry.second.begin() + 1, entry.second.end(),
                       [&](const Cell& part) { return leading.contains(part.text); });
  }));
  const bool by_parts = recombined >= 2 && 2 * recombined >= joined.size() && 10 * joined_cells >= values.size();
  const bool by_form = 2 * tight_cells >= values.size() && (split == '|' || lengths.size() >= 3);
  if (joined.empty() || !(by_parts || by_form)) return std::nullopt;
  return ListSign{split, std::string(joined.begin()->first)};
}

std::optional<ListSign> find_lists(const Values& values) {
  const auto has_any = [&](std::string_view bytes) {
    return std::any_of(values.begin(), values.end(),
                       [&](const std::string& value) { return value.find_first_of(bytes) != nowhere; });
  };
  for (const char split : {'|', ';', ','}) {
    if (!has_any({&split, 1})) continue;
    if (auto sign = find_bracketed_lists(values, split)) return sign;
    if (auto sign = find_joined_lists(values, split)) return sign;
  }
  return has_any("[({") ? find_bracketed_lists(values, ' ') : std::nullopt;
}

// As in `1,[tea,jam]`, where the separator has cut the list up.
bool has_cut_lists(const Sample& sample) {
  const auto is_cut = [](const Record& row) {
    return std::any_of(row.cells.begin(), row.cells.end(), [&](const Cell& cell) {
      const char close = cell.text.starts_with('[') ? ']' : cell.text.starts_with('{') ? '}' : char(0);
      return close != 0 && !cell.quoted && cell.text.find(close) == nowhere && row.raw.find(close) != nowhere;
    });
  };
  return 4 * std::size_t(std::count_if(sample.begin(), sample.end(), is_cut)) > sample.size();
}

}  // namespace

std::string complaint_of_lists(const Sample& sample, const ReadOptions& options, const Shape& shape) {
  if (options.split == no_split || shape.layout == Layout::onehot || shape.layout == Layout::jsonl) return "";
  if (shape.layout == Layout::basket && has_cut_lists(sample)) {
    return fmt::format(
        "{} has lists in brackets; give --split , if each line is one list, else put each list in double quotes, or "
        "give --split none if the brackets are part of names",
        shape.file.name);
  }
  if (options.split || shape.layout == Layout::dat || shape.layout == Layout::arff) return "";
  std::vector<std::size_t> columns(shape.has_baskets() ? 1 : 0, no_column);
  for (std::size_t column = 0; column < shape.columns.size() && !shape.has_baskets(); ++column) {
    if (shape.holds_items(column) && !shape.columns[column].cuts) columns.push_back(column);
  }
  for (const std::size_t column : columns) {
    const std::optional<ListSign> sign = find_lists(values_in(sample, shape, column));
    if (!sign) continue;
    return fmt::format("{} has lists in its cells, such as {}; give --split {}{}, or --split none if they are names",
                       shape.file.name, shown(sign->example),
                       sign->split == ' ' ? "space" : fmt::format("'{}'", sign->split),
                       shape.is_table() ? " --item " + as_argument(shape.columns[column].name) : "");
  }
  return "";
}

void learn_list_habits(const Sample& sample, Shape& shape) {
  ListHabits& habits = shape.lists;
  CellList list;
  for (const std::string& value : values_in(sample, shape, shape.has_baskets() ? no_column : shape.item_column)) {
    if (!parse_list(value, habits.split, list) || list.elements.empty()) continue;
    habits.open = list.open;
    habits.close = list.close;
    if (list.elements.size() > 1 && (habits.gap.empty() || list.gap().size() < habits.gap.size()))
      habits.gap = list.gap();
  }
  if (habits.gap.empty()) habits.gap = habits.split;
  // Lists that need no quotes show the habit. Failing those, other words do.
  std::array<std::optional<bool>, 2> quoted;
  for (const Record& row : sample) {
    for (std::size_t cell = 0; cell < row.cells.size(); ++cell) {
      const std::string_view text = row.cells[cell].text;
      if (shape.is_missing(row.cells[cell]) || needs_quotes(text, shape.dialect) || text.find('"') != nowhere) continue;
      std::optional<bool>& seen = quoted[std::size_t(!shape.holds_lists(cell))];
      seen = seen.value_or(false) || row.cells[cell].quoted;
    }
  }
  habits.always_quoted = quoted[0].value_or(quoted[1].value_or(true));
}

}  // namespace ruleveil::text
