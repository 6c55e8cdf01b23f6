#include "hiding/classic/sensitivity.hpp"

#include <algorithm>
#include <numeric>

namespace ruleveil::classic {

Sensitivity::Sensitivity(const Secrets& rules) {
  for (const Secret* secret : rules) {
    by_item_.resize(std::max<std::size_t>(by_item_.size(), secret->whole.back() + 1));
    for (const Item item : secret->whole) ++by_item_[item];
  }
}

Count Sensitivity::total() const { return std::reduce(by_item_.begin(), by_item_.end()); }

std::optional<RowKey> Sensitivity::key(ItemSpan row, const Secrets& targets) const {
  if (std::ranges::none_of(targets, [&](const Secret* secret) { return contains_all(row, secret->whole); })) {
    return std::nullopt;
  }
  Count sum = 0;
  for (const Item item : row) sum += of(item);
  return RowKey{-sum, Count(row.size())};
}

}  // namespace ruleveil::classic
