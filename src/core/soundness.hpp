#pragma once

#include <algorithm>
#include <functional>

#include "ruleveil/itemset.hpp"

// Tests for what comes from a file or from another party.
namespace ruleveil {

template <class Sequence>
bool rises(const Sequence& values) {
  return std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
}

template <class Value>
bool are_distinct(std::vector<Value> values) {
  std::ranges::sort(values);
  return rises(values);
}

inline bool is_itemset(ItemSpan items, Item item_count) {
  return rises(items) && (items.empty() || items.back() < item_count);
}

// Whether all are from 0 to `most`.
inline bool are_counts(std::span<const Count> counts, Count most) {
  return std::ranges::all_of(counts, [most](Count count) { return count >= 0 && count <= most; });
}

}  // namespace ruleveil
