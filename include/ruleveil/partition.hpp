#pragma once

#include "ruleveil/itemset.hpp"

namespace ruleveil {

// The consecutive transactions that one rank owns, in compressed sparse row form. It may be empty.
struct Partition {
  std::vector<Count> offsets = {0};
  std::vector<Item> items;  // ascending within a row
  Count first_row = 0;      // the global number of local row 0
  Count total_rows = 0;     // over all ranks

  Count size() const { return Count(offsets.size()) - 1; }
  ItemSpan operator[](Count row) const { return {items.data() + offsets[row], items.data() + offsets[row + 1]}; }
  void append(ItemSpan row);
  bool operator==(const Partition&) const = default;
};

}  // namespace ruleveil
