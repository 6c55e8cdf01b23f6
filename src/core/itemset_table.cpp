#include "core/itemset_table.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/random.hpp"
#include "ruleveil/error.hpp"

namespace ruleveil {
namespace {

std::uint64_t hash_of(ItemSpan itemset) {
  std::uint64_t hash = 0;
  for (const Item item : itemset) hash = (std::rotl(hash, 23) + item + 1) * golden_step;
  return scramble(hash);
}

}  // namespace

void ItemsetTable::append(ItemSpan itemset, Count count) {
  items.insert(items.end(), itemset.begin(), itemset.end());
  offsets.push_back(Count(items.size()));
  counts.push_back(count);
}

ItemsetIndex::ItemsetIndex(const ItemsetTable& table) : table_(&table) {
  if (table.size() >= std::numeric_limits<std::uint32_t>::max()) {
    throw input_error("there are over four billion itemsets; raise --min-support");
  }
  slots_.resize(std::bit_ceil(std::uint64_t(2 * table.size() + 1)));
  const std::size_t last = slots_.size() - 1;
  for (Count index = 0; index < table.size(); ++index) {
    std::size_t slot = hash_of(table[index]) & last;
    while (slots_[slot] != 0) slot = (slot + 1) & last;
    slots_[slot] = std::uint32_t(index + 1);
  }
}

std::optional<Count> ItemsetIndex::find(ItemSpan itemset) const {
  const std::size_t last = slots_.size() - 1;
  for (std::size_t slot = hash_of(itemset) & last; slots_[slot] != 0; slot = (slot + 1) & last) {
    if (std::ranges::equal((*table_)[slots_[slot] - 1], itemset)) return slots_[slot] - 1;
  }
  return std::nullopt;
}

Count ItemsetIndex::count_of(ItemSpan itemset) const {
  const auto index = find(itemset);
  return index ? table_->counts[*index] : 0;
}

}  // namespace ruleveil
