#pragma once

#include <functional>

#include "parallel/communicator.hpp"
#include "ruleveil/limits.hpp"
#include "ruleveil/partition.hpp"
#include "ruleveil/rule.hpp"

// How much more often two sides meet than chance has it. Long baskets hold everything, so chance is worked out among
// rows of like length: this is the statistic of Mantel and Haenszel (1959). A tie is such a pair of sides.
namespace ruleveil {

// ⌊2 · log₂(1 + other_items)⌋, where the other items are those of a row that are on neither side.
Count length_stratum(Count other_items);

struct Association {
  double excess = 0;  // the rows that hold both sides, less those that chance would give
  double error = 1;   // its standard error, and at least a row

  double in_errors() const { return excess / error; }
};

// The rows that hold each side of some ties, by stratum. It is the same on every rank.
class TieCounts {
 public:
  struct Cell {
    Count rows = 0;
    Count first = 0;
    Count second = 0;
    Count both = 0;

    double by_chance() const { return rows == 0 ? 0 : double(first) * double(second) / double(rows); }
    Cell& operator+=(const Cell& other);
  };
  using RowAt = std::function<ItemSpan(Count row)>;

  // `is_cell` has an element for each item. Cells add nothing to a row's length, or the values of a tie would decide
  // their own stratum. A side may have the item past the last, which no row holds. Many ties are counted quickly if
  // they share their antecedent. Collective.
  TieCounts(const Communicator& ranks, Count rows, const RowAt& row_at, const std::vector<bool>& is_cell,
            std::span<const Rule> ties, const MiningLimits& limits);

  Count strata() const { return Count(by_stratum_.size()); }
  const Cell& at(std::size_t tie, Count stratum) const { return by_stratum_[stratum][tie]; }
  Cell total(std::size_t tie) const;
  Association association(std::size_t tie) const;
  // Of every tie.
  std::vector<double> in_errors() const;

  // Leaves the rows that hold no other item out of a tie's counts.
  void drop_bare_rows(std::size_t tie) { by_stratum_.front()[tie] = {}; }
  // Adds other rows' counts of the same ties.
  TieCounts& operator+=(const TieCounts& other);

 private:
  std::vector<std::vector<Cell>> by_stratum_;  // never empty
};

}  // namespace ruleveil
