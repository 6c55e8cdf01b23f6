#include "records/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "core/random.hpp"
#include "io/item_finder.hpp"
#include "io/text/row_collector.hpp"
#include "io/text/values.hpp"
#include "parallel/rows.hpp"
#include "parallel/threads.hpp"
#include "records/domain.hpp"

namespace ruleveil::records {
namespace {

constexpr Count rows_per_task = 4096;

template <class Cell>
std::uint64_t digest_of_cells(const Communicator& ranks, Count rows, std::size_t width, const Cell& cell_at) {
  const Count first_row = ranks.sum_before(rows);
  std::vector<std::uint64_t> sums(thread_count());
  parallel_blocks(rows, rows_per_task, [&](Count begin, Count end, int thread) {
    for (Count row = begin; row < end; ++row) {
      std::uint64_t hash = first_row + row;
      for (std::size_t column = 0; column < width; ++column) {
        const auto cell = cell_at(row, column);
        for (const char byte : cell) hash = hash * golden_step + std::uint8_t(byte);
        hash = hash_with(hash, cell.size());
      }
      sums[thread] += hash;
    }
  });
  sums = ranks.all_gather(sums);
  return std::reduce(sums.begin(), sums.end());
}

// The bin of a number, or of a range such as [25..28] that does not straddle a cut.
std::optional<std::string> bin_of(std::string_view cell, const std::vector<double>& cuts, char decimal_mark) {
  std::string_view low = cell;
  std::string_view high = cell;
  if (const auto dots = cell.rfind(".."); cell.starts_with('[') && cell.ends_with(']') && dots != std::string::npos) {
    low = cell.substr(1, dots - 1);
    high = cell.substr(dots + 2, cell.size() - dots - 3);
  }
  const auto least = text::parse_number(low, decimal_mark);
  const auto most = text::parse_number(high, decimal_mark);
  if (!least || !most) return std::nullopt;
  const auto bin = std::ranges::lower_bound(cuts, *least);
  if (bin != std::ranges::lower_bound(cuts, *most)) return std::nullopt;
  return text::bin_name(cuts, bin - cuts.begin());
}

}  // namespace

ColumnList columns_named(const CellTable& table, const std::vector<std::string>& names, const std::string& option) {
  ColumnList columns;
  for (const std::string& name : names) columns.push_back(table.find_column(name, option));
  std::ranges::sort(columns);
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

ColumnList columns_without(const CellTable& table, const ColumnList& dropped) {
  ColumnList columns;
  for (std::size_t column = 0; column < table.columns().size(); ++column) {
    if (!std::ranges::binary_search(dropped, column)) columns.push_back(column);
  }
  return columns;
}

void require_apart(const CellTable& table, const ColumnList& first, const ColumnList& second,
                   std::string_view options) {
  const auto shared = std::ranges::find_first_of(first, second);
  if (shared == first.end()) return;
  throw input_error(
      fmt::format("both {} name the column {}; take it out of one", options, text::shown(table.columns()[*shared])));
}

std::vector<std::string> texts_of(const Communicator& ranks, const CellTable& table, std::size_t column,
                                  bool only_missing) {
  std::unordered_set<std::string_view> mine;
  for (Count row = 0; row < table.size(); ++row) {
    if (!only_missing || table.is_missing(row, column)) mine.insert(table.cell(row, column));
  }
  return Dictionary(text::distinct_texts(ranks, {mine.begin(), mine.end()})).names();
}

std::uint64_t digest_of(const Communicator& ranks, const CellTable& table) {
  return digest_of_cells(ranks, table.size(), table.columns().size(),
                         [&](Count row, std::size_t column) { return table.cell(row, column); });
}

CellTable write_and_read_back(Runtime& runtime, StagedFile& file, const CellTable& source, const ColumnList& columns,
                              Count rows, const CellValue& value) {
  runtime.begin_phase("write");
  write_cells(runtime, file, source, columns, rows, value);
  runtime.begin_phase("read back");
  CellTable written = read_written_cells(runtime, file.temporary_path(), source, columns);
  // The writer ends a row of blanks with a missing value, so that it is not skipped.
  const Dictionary missing(texts_of(runtime.ranks, written, columns.size() - 1, true));
  const auto plain = [&](std::string cell, std::size_t place) {
    if (place + 1 == columns.size() && missing.find(cell)) cell.clear();
    return cell;
  };
  const auto meant = [&](Count row, std::size_t place) { return plain(value(row, columns[place]), place); };
  const auto found = [&](Count row, std::size_t place) { return plain(std::string(written.cell(row, place)), place); };
  if (digest_of_cells(runtime.ranks, written.size(), written.columns().size(), found) ==
      digest_of_cells(runtime.ranks, rows, columns.size(), meant)) {
    return written;
  }
  throw machine_error(file.path() + " does not read back as it was written, so nothing was published");
}

Database items_of(const Communicator& ranks, const CellTable& release, const CellTable& source, const Database& data,
                  bool fold_case) {
  const ItemFinder known(data.dictionary, fold_case);
  Database items{.columns = {data.columns.names, {}}};
  std::vector<std::string> names;
  std::vector<std::uint32_t> column_of_name;
  std::vector<text::TextMap<Item>> by_cell(release.columns().size());
  for (std::size_t place = 0; place < by_cell.size(); ++place) {
    const std::string& title = release.columns()[place];
    const auto mined = std::ranges::find(data.columns.names, title);
    if (mined == data.columns.names.end()) continue;
    const std::size_t column = source.find_column(title, "");
    for (const std::string& cell : texts_of(ranks, release, place, false)) {
      const auto& cuts = source.cuts(column);
      const auto bin = cuts ? bin_of(cell, *cuts, source.decimal_mark(column)) : std::nullopt;
      const std::string name = title + '=' + bin.value_or(cell);
      const std::optional<Item> item = known.find(name);
      if (!item && cell == suppressed_cell) continue;
      by_cell[place][cell] = Item(names.size());
      names.push_back(item ? data.dictionary.name(*item) : name);
      column_of_name.push_back(std::uint32_t(mined - data.columns.names.begin()));
    }
  }

  for (Count row = 0; row < release.size(); ++row) {
    for (std::size_t place = 0; place < by_cell.size(); ++place) {
      const auto entry = by_cell[place].find(release.cell(row, place));
      if (entry != by_cell[place].end() && !release.is_missing(row, place)) items.rows.items.push_back(entry->second);
    }
    items.rows.offsets.push_back(std::ssize(items.rows.items));
  }
  number_rows(ranks, items.rows);
  items.dictionary = Dictionary(names);
  rename_items(names, items.dictionary, items.rows);
  items.columns.of_item.resize(items.dictionary.size());
  for (std::size_t name = 0; name < names.size(); ++name) {
    items.columns.of_item[*items.dictionary.find(names[name])] = column_of_name[name];
  }
  return items;
}

}  // namespace ruleveil::records
