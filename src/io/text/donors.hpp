#pragma once

#include <map>

#include "io/text/row_walker.hpp"
#include "ruleveil/edit.hpp"

namespace ruleveil::text {

// A real occurrence of an item: its element of a list, else its cell, or its whole line in the long layout.
struct Donor {
  Count row = 0;  // global
  std::size_t cell = 0;
  std::string text;
};

std::string donor_text(const Shape& shape, const Record& record, const FoundItem& found);

// By the global row that gains an item, and the item: all its occurrences in the row from which it moves.
using MovedItems = std::map<std::pair<Count, Item>, std::vector<Donor>>;

// For the moves among this rank's edits, whose first row is `first_row`. Collective.
MovedItems fetch_moved_items(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names,
                             Count first_row, std::span<const Edit> edits);

}  // namespace ruleveil::text
