#pragma once

#include "hiding/classic/borders.hpp"

// What the border-based heuristics share: removing items from rows while watching the positive border.
namespace ruleveil::classic {

using BorderSets = std::vector<std::uint32_t>;  // positions in Borders::positive

// For each item that the sensitive set may give up, border sets that hold the item.
using Exposure = std::vector<BorderSets>;

struct Deletion {
  std::size_t item = 0;  // a position in the Exposure
  Count cost = 0;        // the row with the least goes first
};

// Chooses a row's deletion from the border sets that lie within the row. Threads call it.
using DeletionRule = std::function<Deletion(const Exposure& in_row)>;

// Makes the rule for the next few deletions, from the border's current counts and its whole exposure.
using BorderStrategy = std::function<DeletionRule(const std::vector<Count>& counts, const Exposure& overall)>;

// Makes the sensitive sets infrequent, in the order given. Collective.
std::vector<Edit> walk_border(const Communicator& ranks, const HidingProblem& problem,
                              const std::vector<SensitiveSet>& sensitive, const ItemsetTable& border,
                              const BorderStrategy& strategy);

}  // namespace ruleveil::classic
