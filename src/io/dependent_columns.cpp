#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "io/carried_check.hpp"
#include "io/database_file.hpp"
#include "io/join/joined_sample.hpp"
#include "io/join/spanning_columns.hpp"
#include "io/part_paths.hpp"
#include "io/text/encoding.hpp"
#include "io/text/row_walker.hpp"

namespace ruleveil {
namespace {

constexpr Count most_rows = 1 << 16;
constexpr Count most_cells = 1 << 21;
// The chance that any pair of unrelated columns is taken for a dependent one.
constexpr double false_alarm = 1e-3;

using Value = std::uint64_t;
constexpr Value missing = 0;

// A released column in a sample of the rows, which is the same on any number of ranks.
struct SampledColumn {
  std::string name;
  bool editable = false;
  std::vector<Value> cells;  // as the recipient sees them
  std::vector<Value> items;  // as they are mined
};

Value value_of_text(std::string_view text) { return text::TextHash{}(text) | 1; }

bool is_sampled(Count row, Count total_rows, std::size_t columns) {
  const Count wanted = std::min(most_rows, most_cells / Count(columns) + 1);
  return Count(Random({std::uint64_t(row)}).below(total_rows)) < wanted;
}

// `mine` holds, for each sampled row and each column, a cell and an item.
void share_sample(const Communicator& ranks, const std::string& mine, std::vector<SampledColumn>& columns) {
  const std::string all = ranks.all_gather(mine);
  for (ByteReader reader(all, "a message"); !reader.at_end();) {
    for (SampledColumn& column : columns) {
      column.cells.push_back(reader.get<Value>());
      column.items.push_back(reader.get<Value>());
    }
  }
}

std::vector<SampledColumn> sample_items(const Communicator& ranks, const Database& data, const Columns& mined) {
  std::vector<SampledColumn> columns;
  columns.reserve(mined.names.size());
  for (const std::string& name : mined.names) columns.push_back({name});
  ByteWriter mine;
  for (Count row = 0; row < data.rows.size(); ++row) {
    if (!is_sampled(data.rows.first_row + row, data.rows.total_rows, columns.size())) continue;
    std::vector<Value> values(columns.size(), missing);
    for (const Item item : data.rows[row]) values[mined.of_item[item]] = Value(item) + 1;
    for (const Value value : values) mine.put(value).put(value);
  }
  share_sample(ranks, mine.bytes(), columns);
  return columns;
}

std::vector<SampledColumn> sample_text(const Communicator& ranks, const Origin& origin) {
  const text::TextOrigin& text = *origin.text;
  std::vector<SampledColumn> columns;
  std::vector<std::size_t> released;
  for (std::size_t cell = 0; cell < text.shape.columns.size(); ++cell) {
    const text::Column& column = text.shape.columns[cell];
    if (!column.holds_values() || carried_columns(ranks, origin)[cell].formula) continue;
    columns.push_back({column.name});
    released.push_back(cell);
  }
  const auto sample = [&](text::RowWalker& walker, ByteWriter& findings) {
    if (!is_sampled(text.first_row + walker.row(), text.total_rows, columns.size())) return;
    std::vector<Value> items(text.shape.columns.size(), missing);
    for (const text::FoundItem& found : walker.items()) items[found.cell] = Value(found.item) + 1;
    for (const std::size_t column : released) {
      const text::Cell& cell = walker.record().cells[column];
      findings.put(text.shape.is_missing(cell) ? missing : value_of_text(cell.text)).put(items[column]);
    }
  };
  share_sample(ranks, text::visit_rows(ranks, text, origin.names, sample), columns);
  return columns;
}

std::vector<SampledColumn> sample_parts(const Communicator& ranks, const Origin& origin) {
  const join::JoinedSample sample(ranks, origin);
  std::vector<SampledColumn> columns;
  for (const text::Column& column : sample.shape().columns) columns.push_back({column.name});
  for (const join::JoinedSample::Pieces& pieces : sample.transactions()) {
    const text::Transaction row = sample.whole(pieces, 0);
    for (std::size_t cell = 0; cell < columns.size(); ++cell) {
      const std::string_view text = row.front().cells[cell].text;
      columns[cell].cells.push_back(text.empty() ? missing : value_of_text(text));
      columns[cell].items.push_back(missing);
    }
    for (const text::FoundItem& found : row.front().items) columns[found.cell].items.back() = Value(found.item) + 1;
  }
  std::vector<SampledColumn> released;
  for (std::size_t cell = 0; cell < columns.size(); ++cell) {
    if (sample.shape().columns[cell].holds_values() && !sample.carried()[cell].formula)
      released.push_back(std::move(columns[cell]));
  }
  return released;
}

// Whether rows with equal keys always have equal values, beyond chance. Keys that seldom repeat show nothing to a
// recipient, and neither do values that hardly vary.
bool determines(const std::vector<Value>& keys, const std::vector<Value>& values, double least_surprise) {
  std::unordered_map<Value, Value> value_of_key;
  std::unordered_map<Value, Count> rows_of_value;
  Count rows = 0;
  for (std::size_t row = 0; row < keys.size(); ++row) {
    if (keys[row] == missing || values[row] == missing) continue;
    if (value_of_key.try_emplace(keys[row], values[row]).first->second != values[row]) return false;
    ++rows_of_value[values[row]];
    ++rows;
  }
  const Count repeats = rows - Count(value_of_key.size());
  if (repeats == 0 || 4 * repeats < rows) return false;
  Count equal_pairs = 0;
  for (const auto& entry : rows_of_value) equal_pairs += entry.second * entry.second;
  return -double(repeats) * std::log(double(equal_pairs) / double(rows * rows)) > least_surprise;
}

// Whether some key always comes with one of the items, beyond chance. An edit of such a row would break the pair.
bool implies_one_of(const std::vector<Value>& keys, const std::vector<Value>& values, ItemSpan items,
                    double least_surprise) {
  struct Company {
    Value value = missing;  // or missing, if it varies
    Count rows = 0;
  };
  std::unordered_map<Value, Company> of_key;
  std::unordered_map<Value, Count> rows_of_value;
  for (std::size_t row = 0; row < keys.size(); ++row) {
    ++rows_of_value[values[row]];
    if (keys[row] == missing) continue;
    Company& company = of_key.try_emplace(keys[row], Company{values[row]}).first->second;
    if (company.value != values[row]) company.value = missing;
    ++company.rows;
  }
  return std::any_of(of_key.begin(), of_key.end(), [&](const auto& entry) {
    const Company& company = entry.second;
    if (company.value == missing || !contains(items, Item(company.value - 1))) return false;
    const double share = double(rows_of_value[company.value]) / double(keys.size());
    return -double(company.rows - 1) * std::log(share) > least_surprise + std::log(double(of_key.size()));
  });
}

Error dependence_error(const std::string& key, const std::string& value, const std::string& other, bool from_text) {
  return input_error(fmt::format(
      "the column {} determines {}, so an edit of one would show in the other; leave one out of the release with "
      "--ignore {}{}",
      text::shown(key), text::shown(value), text::as_argument(other), from_text ? "" : ", when you convert the table"));
}

void check_column_pairs(Runtime& runtime, const LoadedDatabase& data, const Columns& mined, ItemSpan items,
                        bool as_text) {
  const Database& database = data.database;
  const auto sample_cells = data.origin->parts.empty() ? sample_text : sample_parts;
  std::vector<SampledColumn> columns =
      as_text ? sample_cells(runtime.ranks, *data.origin) : sample_items(runtime.ranks, database, mined);
  Count pairs = 0;
  for (SampledColumn& column : columns) {
    column.editable = std::any_of(items.begin(), items.end(),
                                  [&](Item item) { return mined.names[mined.of_item[item]] == column.name; });
    pairs += Count(column.editable) * 2 * Count(columns.size() - 1);
  }
  const double least_surprise = std::log(double(pairs) / false_alarm);
  for (const SampledColumn& edited : columns) {
    for (const SampledColumn& other : columns) {
      if (!edited.editable || &other == &edited) continue;
      const bool from_text = data.origin->text || !data.origin->parts.empty();
      if (determines(other.cells, edited.items, least_surprise))
        throw dependence_error(other.name, edited.name, other.name, from_text);
      // The search itself keeps to the pairs of mined values that the data shows.
      const bool carried = std::ranges::count(mined.names, other.name) == 0;
      if (carried && implies_one_of(other.cells, edited.items, items, least_surprise))
        throw dependence_error(other.name, edited.name, other.name, from_text);
      if (determines(edited.cells, other.cells, least_surprise))
        throw dependence_error(edited.name, other.name, other.name, from_text);
    }
  }
}

}  // namespace

void check_dependent_columns(Runtime& runtime, const LoadedDatabase& data, ItemSpan items,
                             const std::vector<std::string>& release_paths) {
  const bool as_text = std::any_of(release_paths.begin(), release_paths.end(), [&](const std::string& path) {
    return is_pattern(path) || format_of(path, data.origin.get()) == FileFormat::own_layout;
  });
  const bool has_parts = !data.origin->parts.empty();
  if (as_text) (has_parts ? join::check_carried_in_parts : check_carried_columns)(runtime, data, items);
  const Columns& stored = has_parts ? data.origin->joined_columns : data.database.columns;
  const Columns& mined = data.origin->text ? data.origin->text->columns : stored;
  if (!mined.names.empty() && !items.empty()) check_column_pairs(runtime, data, mined, items, as_text);
}

}  // namespace ruleveil
