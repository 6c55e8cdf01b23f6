#pragma once

#include "ruleveil/dictionary.hpp"
#include "ruleveil/partition.hpp"

namespace ruleveil {

// For data read from a table, in which a row has at most one item of a column. Both lists are empty otherwise.
struct Columns {
  std::vector<std::string> names;
  std::vector<std::uint32_t> of_item;
};

// One rank's view of a database: every name, and its own rows.
struct Database {
  Dictionary dictionary;
  Partition rows;
  Columns columns;

  bool is_table() const { return !columns.names.empty(); }
};

}  // namespace ruleveil
