#pragma once

#include "io/database_file.hpp"

// Rows as a recipient sees them who goes by the items' descriptions. Every call is collective.
namespace ruleveil {

// The rows' items are pairs of an item and a description, since one item may have several, and several may share one.
struct DescribedRows {
  Partition rows;
  std::vector<Item> items;                // by pair: in the data's dictionary, or no_item
  std::vector<std::string> descriptions;  // by pair; empty for a line that has none
};

// Nothing if the descriptions are only other names for the items.
std::optional<DescribedRows> describe_data(Runtime& runtime, const LoadedDatabase& data);

// By the file's own descriptions if it has the data's column of them, and otherwise by the data's labels.
DescribedRows describe_release(Runtime& runtime, const std::string& path, const Database& release,
                               const LoadedDatabase& data);

}  // namespace ruleveil
