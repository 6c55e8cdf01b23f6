#pragma once

#include "ruleveil/edit.hpp"

namespace ruleveil::priced {

// A rank's rows with the edits made so far. The original rows are not touched.
class Draft {
 public:
  explicit Draft(const Partition& original) : original_(&original) {}

  const Partition& original() const { return *original_; }
  ItemSpan operator[](Count row) const {
    return versions_.empty() || versions_[row] == unedited ? (*original_)[row] : edited_[versions_[row]];
  }
  // Replaces the part `before` of a row by `after`.
  void rewrite(Count row, ItemSpan before, ItemSpan after);
  std::vector<Edit> edits() const;

 private:
  static constexpr Count unedited = -1;

  const Partition* original_;
  std::vector<Count> versions_;  // by row: its place in edited_
  Partition edited_;
};

}  // namespace ruleveil::priced
