#pragma once

#include "hiding/impact_counter.hpp"
#include "ruleveil/impact.hpp"

namespace ruleveil {

// The two-way tables of a table's columns. Where there are too many to count, those of the secrets' columns come
// first, since they are the ones that edits move. Every call but `coverage` is collective.
class TwoWayTables {
 public:
  // `commonest` has all the data's items, the commonest first.
  TwoWayTables(const ItemsetCounter& data, const Columns& columns, ItemSpan commonest,
               std::span<const RulePattern> secrets);

  Coverage coverage() const;
  std::vector<TableShift> shifts_in(const ItemsetCounter& release) const;

 private:
  // For each table, the share of the rows in each cell.
  std::vector<std::vector<double>> shares_in(const ItemsetCounter& database) const;

  std::vector<std::string> names_;
  std::vector<std::vector<Item>> values_;  // of each column; its rarer values and its blanks make one more
  std::vector<std::array<std::size_t, 2>> tables_;
  std::vector<std::vector<double>> shares_;
};

}  // namespace ruleveil
