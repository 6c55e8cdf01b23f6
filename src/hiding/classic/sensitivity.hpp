#pragma once

#include "hiding/classic/row_queue.hpp"

namespace ruleveil::classic {

// An item's sensitivity is the number of the given rules that hold it; that of a row is the sum over its items.
class Sensitivity {
 public:
  explicit Sensitivity(const Secrets& rules);

  Count of(Item item) const { return item < by_item_.size() ? by_item_[item] : 0; }
  Count total() const;
  // For a row that holds one of `targets` in full: the most sensitive first, then the shortest.
  std::optional<RowKey> key(ItemSpan row, const Secrets& targets) const;

 private:
  std::vector<Count> by_item_;
};

}  // namespace ruleveil::classic
