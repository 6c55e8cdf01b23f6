#include "ruleveil/itemset.hpp"

#include <algorithm>
#include <iterator>

namespace ruleveil {

bool contains(ItemSpan set, Item item) { return std::binary_search(set.begin(), set.end(), item); }

bool contains_all(ItemSpan set, ItemSpan subset) {
  return std::includes(set.begin(), set.end(), subset.begin(), subset.end());
}

Itemset united(ItemSpan first, ItemSpan second) {
  Itemset result;
  result.reserve(first.size() + second.size());
  std::set_union(first.begin(), first.end(), second.begin(), second.end(), std::back_inserter(result));
  return result;
}

Itemset without(ItemSpan set, ItemSpan dropped) {
  Itemset result;
  std::set_difference(set.begin(), set.end(), dropped.begin(), dropped.end(), std::back_inserter(result));
  return result;
}

void normalize(Itemset& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace ruleveil
