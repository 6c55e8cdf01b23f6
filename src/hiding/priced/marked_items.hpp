#pragma once

#include "ruleveil/itemset.hpp"

namespace ruleveil::priced {

// Gives `kept` the row's items whose mark is 1, the others' being 0. It has no branch to mispredict.
inline void keep_marked(ItemSpan row, std::span<const std::uint8_t> marks, Itemset& kept) {
  kept.resize(row.size());
  std::size_t size = 0;
  for (const Item item : row) {
    kept[size] = item;
    size += marks[item];
  }
  kept.resize(size);
}

}  // namespace ruleveil::priced
