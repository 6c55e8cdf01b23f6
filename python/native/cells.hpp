#pragma once

#include "coded_columns.hpp"
#include "parallel/communicator.hpp"

// The text files through which a frame's rows reach a command and come back. Every call is collective.
namespace ruleveil::python {

// Fills an empty file with a line for each row, in rank order, with commas between the cells. With a header the file
// is CSV, and otherwise the texts are written as they are.
void write_columns(const Communicator& ranks, const std::string& path, const std::vector<std::string>& header,
                   const std::vector<CodedColumn>& columns);

// In these, each rank gets `own_rows` rows if all ranks' add up to the file's. Otherwise the parts are equal, so that
// their sizes say nothing of the data.

struct CodedTable {
  std::vector<std::string> header;
  std::vector<CodedColumn> columns;  // short rows are filled up with missing values
};
CodedTable read_columns(const Communicator& ranks, const std::string& path, Count own_rows);

// The values in each row of a CSV file without a header.
std::vector<std::vector<std::string>> read_baskets(const Communicator& ranks, const std::string& path, Count own_rows);

std::string read_lines(const Communicator& ranks, const std::string& path, Count own_rows);

}  // namespace ruleveil::python
