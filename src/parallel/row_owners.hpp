#pragma once

#include <algorithm>

#include "parallel/communicator.hpp"

namespace ruleveil {

// Which rank owns a row or a line, by its global number, when each owns a run of them.
class RowOwners {
 public:
  // Collective.
  RowOwners(const Communicator& ranks, Count first_row) : first_rows_(ranks.all_gather(std::vector{first_row})) {}

  int of(Count row) const { return int(std::ranges::upper_bound(first_rows_, row) - first_rows_.begin()) - 1; }

 private:
  std::vector<Count> first_rows_;
};

}  // namespace ruleveil
