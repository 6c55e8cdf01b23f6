#pragma once

#include "io/cell_table.hpp"
#include "ruleveil/database.hpp"

// What the commands that rewrite a table's cells share. Calls with ranks or a runtime are collective.
namespace ruleveil::records {

using ColumnList = std::vector<std::size_t>;  // ascending

// The columns that an option names. An unknown one is an input_error.
ColumnList columns_named(const CellTable& table, const std::vector<std::string>& names, const std::string& option);
ColumnList columns_without(const CellTable& table, const ColumnList& dropped);

// Refuses a column that two options name.
void require_apart(const CellTable& table, const ColumnList& first, const ColumnList& second, std::string_view options);

// The texts that occur in the column, on any rank, in order of name.
std::vector<std::string> texts_of(const Communicator& ranks, const CellTable& table, std::size_t column,
                                  bool only_missing);

// A hash of every cell and its place, however the rows are split among ranks. It detects mistakes, not forgery.
std::uint64_t digest_of(const Communicator& ranks, const CellTable& table);

// Writes the cells in the shape of `source`, and returns them as read back from the file, if that is what was meant.
CellTable write_and_read_back(Runtime& runtime, StagedFile& file, const CellTable& source, const ColumnList& columns,
                              Count rows, const CellValue& value);

// A release's cells as items, named as those of `data`, which `source` holds. In a binned column, a number or a range
// that lies in one bin is that bin's item. A suppressed cell is no item.
Database items_of(const Communicator& ranks, const CellTable& release, const CellTable& source, const Database& data,
                  bool fold_case);

}  // namespace ruleveil::records
