#pragma once

#include <array>
#include <cmath>

#include "ruleveil/verdict.hpp"

// What a release costs in the recipient's terms. Items are numbered by the verdict's dictionary.
namespace ruleveil {

// The rows that hold an item, or a sum of amounts, in the data and in the release.
struct ItemTotal {
  std::string name;
  double before = 0;
  double after = 0;
  Count place_before = 0;  // 1 for the greatest; equal totals share a place
  Count place_after = 0;

  // As a share of the total in the data. An item that had none counts as a rise of 100%.
  double change() const;
};

struct Totals {
  std::vector<ItemTotal> moved;     // all that differ, the greatest share first
  std::vector<ItemTotal> greatest;  // the ten greatest of the data, and then any others of the release's ten

  double greatest_change() const { return moved.empty() ? 0 : std::abs(moved.front().change()); }
  // Those of the greatest that have another place in the release.
  std::vector<ItemTotal> displaced() const;
};

// How many times as often the two sides meet as if they were independent. It is missing if a side is in no row.
struct SecretLift {
  Count line = 0;
  Rule sides;  // of a secret with one named side: that side, and one of its strongest partners in the data
  std::optional<double> before;
  std::optional<double> after;
};

// The table that counts the rows by the values of two columns.
struct TableShift {
  std::array<std::string, 2> columns;
  double distance = 0;  // total variation: the share of the rows that must change cell to restore the table
};

// Rows with one value of another column, among which a secret's tie now points clearly the other way.
struct Reversal {
  Count line = 0;
  Rule sides;
  Item group = 0;
  Count rows = 0;     // of the group, in the release
  double before = 0;  // the association within the group, in standard errors
  double after = 0;
};

// An estimate of how many of the lost and ghost rules the edits for one secret caused.
struct SecretCost {
  Count line = 0;
  Count side_effects = 0;
};

// On wide tables and with very many secrets, only so much is measured.
struct Coverage {
  Count measured = 0;
  Count all = 0;
};

struct Impact {
  Totals totals;
  std::vector<SecretLift> lifts;        // by line, and then the strongest first
  std::vector<SecretCost> costs;        // one for each secret, if the verdict lists lost and ghost rules
  std::vector<PatternFate> lost_keeps;  // the rules to keep on the verdict's broken lines

  // These are empty unless the data is a table.
  std::vector<TableShift> tables;   // those that moved, the furthest first
  std::vector<Reversal> reversals;  // the clearest first
  Coverage table_coverage;
  Coverage group_coverage;

  Count side_effects_of(Count line) const;
};

}  // namespace ruleveil
