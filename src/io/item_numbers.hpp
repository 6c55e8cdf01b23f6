#pragma once

#include "ruleveil/dictionary.hpp"
#include "ruleveil/partition.hpp"

// From one numbering of items to another.
namespace ruleveil {

// Each name's number in the dictionary, or no_item.
std::vector<Item> numbers_in(const Dictionary& dictionary, const std::vector<std::string>& names);

// Sorts each row and drops its repeats.
void normalize_rows(Partition& rows);

// Renumbers the items for a dictionary that has all of `names`, which are their new names.
void rename_items(const std::vector<std::string>& names, const Dictionary& dictionary, Partition& rows);

}  // namespace ruleveil
