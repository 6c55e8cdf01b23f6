#pragma once

#include "ruleveil/itemset.hpp"

namespace ruleveil::selection {

using Subset = std::vector<Count>;  // positions among the candidates, ascending

// F: the merits of a subset's members, less a penalty for each pair of them.
struct SubsetValue {
  std::vector<double> merits;
  std::vector<std::vector<double>> penalties;  // symmetric

  double of(const Subset& subset) const;
};

// The best subset of `size` candidates that binary gravitational search sees, or all of them if there are no more.
Subset search_subsets(const SubsetValue& value, Count size, std::uint64_t seed);

// Exchanges one member for an outsider while that raises the value. Agents that coincide exert no force, so the
// search alone can stop a swap short of the optimum.
Subset improved_by_swaps(const SubsetValue& value, Subset subset);

}  // namespace ruleveil::selection
