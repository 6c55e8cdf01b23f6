#pragma once

#include <map>

#include "io/database_file.hpp"

// Sums of a column, or of a product of columns such as `Quantity*Price`. Every call is collective.
namespace ruleveil {

struct ItemAmounts {
  std::map<std::string, double> of_item;  // over the records that hold the item: its order lines, or its rows
  double total = 0;                       // over all records
  bool is_by_line = false;                // whether a record holds one item, so that the items add up to the total
};

// A missing cell counts as zero. Refuses a column that the data lacks, and a cell that is no amount.
ItemAmounts amounts_in_data(Runtime& runtime, const Origin& origin, const std::string& expression);

// Nothing unless the release is laid out as the data is, and has those columns and so many transactions.
std::optional<ItemAmounts> amounts_in_release(Runtime& runtime, const std::string& path, const Origin& origin,
                                              const std::string& expression, Count rows);

// The same for joined data, with a file for each part.
std::optional<ItemAmounts> amounts_in_released_parts(Runtime& runtime, std::span<const std::string> paths,
                                                     const Origin& origin, const std::string& expression);

}  // namespace ruleveil
