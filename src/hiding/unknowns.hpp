#pragma once

#include "core/itemset_table.hpp"
#include "parallel/communicator.hpp"
#include "ruleveil/database.hpp"
#include "ruleveil/rule.hpp"

// A blocked release says that a row may or may not hold the item x by giving it an item named `?x`, which every
// format can carry. Counts are then ranges, and a rule holds when it is certain to.
namespace ruleveil {

std::string unknown_name(const std::string& name);

// A name counts as an unknown only if the original lacks it and has the item that it stands for.
bool is_unknown(const std::string& name, const Dictionary& original);

// The two extreme readings of a blocked release, row for row and over the same items.
struct Readings {
  Database certain;    // every unknown is absent
  Partition possible;  // every unknown is present
};

// Nothing for a release without unknowns. The readings' dictionary has the items in place of their unknowns.
std::optional<Readings> readings_of(const Database& release, const Dictionary& original);

// The counts that make a rule weakest and strongest. It is certain if it holds with `least`.
struct RuleRange {
  RuleCounts least;  // rows certain to hold the whole, and rows that may hold the antecedent
  RuleCounts most;   // rows that may hold the whole, and rows certain to hold the antecedent

  double greatest_confidence() const;
};

// Collective.
std::vector<RuleRange> count_ranges(const Communicator& ranks, const Readings& readings, std::span<const Rule> rules);

}  // namespace ruleveil
