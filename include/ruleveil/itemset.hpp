#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace ruleveil {

using Item = std::uint32_t;  // a position in the Dictionary
using Count = std::int64_t;

inline constexpr Item no_item = std::numeric_limits<Item>::max();

// Both hold their items in ascending order, without repeats.
using Itemset = std::vector<Item>;
using ItemSpan = std::span<const Item>;

bool contains(ItemSpan set, Item item);
bool contains_all(ItemSpan set, ItemSpan subset);
Itemset united(ItemSpan first, ItemSpan second);
Itemset without(ItemSpan set, ItemSpan dropped);

// Sorts the items and drops repeats.
void normalize(Itemset& items);

}  // namespace ruleveil
