#pragma once

#include <optional>

#include "parallel/communicator.hpp"

// The text files through which a frame's rows reach a command and come back. Every call is collective.
namespace ruleveil::python {

// Each different cell is spelled once, and a row has the place of its cell.
struct CodedColumn {
  std::vector<std::int32_t> codes;
  std::vector<std::string> cells;
};

// Fills an empty file with rank 0's top and then a line for each row, in rank order, with commas between the cells.
void write_columns(const Communicator& ranks, const std::string& path, std::string_view top,
                   const std::vector<CodedColumn>& columns);

// In these, each rank gets `own_rows` rows if all ranks' add up to the file's. Otherwise the parts are equal, so that
// their sizes say nothing of the data.

struct CodedTable {
  std::vector<std::string> header;
  std::vector<CodedColumn> columns;  // with quotes and padding as in the file; short rows are filled with blanks
};
CodedTable read_columns(const Communicator& ranks, const std::string& path, Count own_rows);

// The values in each row of a CSV file without a header.
std::vector<std::vector<std::string>> read_baskets(const Communicator& ranks, const std::string& path, Count own_rows);

std::vector<std::string> read_lines(const Communicator& ranks, const std::string& path, Count own_rows);

}  // namespace ruleveil::python
