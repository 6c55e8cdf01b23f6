#include "hiding/priced/draft.hpp"

namespace ruleveil::priced {

void Draft::rewrite(Count row, ItemSpan before, ItemSpan after) {
  const Itemset items = united(without((*this)[row], before), after);
  versions_.resize(original_->size(), unedited);
  versions_[row] = edited_.size();
  edited_.append(items);
}

std::vector<Edit> Draft::edits() const {
  std::vector<Edit> edits;
  for (Count row = 0; row < Count(versions_.size()); ++row) {
    if (versions_[row] == unedited) continue;
    for (const Item item : without((*original_)[row], (*this)[row])) edits.push_back({row, item, Change::remove});
    for (const Item item : without((*this)[row], (*original_)[row])) edits.push_back({row, item, Change::add});
  }
  return edits;
}

}  // namespace ruleveil::priced
