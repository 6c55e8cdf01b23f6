#include "records/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/random.hpp"
#include "io/text/row_collector.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::records {
namespace {

constexpr Count cell_rows_per_task = 4096;

template <class Cell>
std::uint64_t digest_of_cells(const Communicator& ranks, Count rows, std::size_t width, const Cell& cell_at) {
  const Count first_row = ranks.sum_before(rows);
  std::vector<std::uint64_t> sums(thread_count());
  parallel_blocks(rows, cell_rows_per_task, [&](Count begin, Count end, int thread) {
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

std::vector<std::string> texts_of(const Communicator& ranks, const CellTable& table, std::size_t column, Cells cells) {
  std::vector<std::string_view> mine;
  for (Count row = 0; row < table.size(); ++row) {
    if (table.is_missing(row, column) == (cells == Cells::missing)) mine.push_back(table.cell(row, column));
  }
  std::vector<std::string> texts = text::distinct_texts(ranks, mine);
  std::ranges::sort(texts);
  return texts;
}

std::uint64_t digest_of(const Communicator& ranks, const CellTable& table) {
  return digest_of_cells(ranks, table.size(), table.columns().size(),
                         [&](Count row, std::size_t column) { return table.cell(row, column); });
}

CellTable write_and_read_back(Runtime& runtime, StagedFile& file, const CellTable& source, const ColumnList& columns,
                              Count rows, const CellValue& value, const NewTypes& types) {
  runtime.begin_phase("write");
  write_cells(runtime, file, source, columns, rows, value, types);
  runtime.begin_phase("read back");
  CellTable written = read_written_cells(runtime, file.temporary_path(), source, columns);
  // The writer ends a row of blanks with a missing value, so that it is not skipped. ARFF has no blanks.
  const Dictionary missing(texts_of(runtime.ranks, written, columns.size() - 1, Cells::missing));
  const auto plain = [&](std::string cell, std::size_t place) {
    if ((place + 1 == columns.size() && missing.find(cell)) || (source.is_arff() && cell == "?")) cell.clear();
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

}  // namespace ruleveil::records
