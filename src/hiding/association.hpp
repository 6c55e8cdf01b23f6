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

    Cell& operator+=(const Cell& other);
  };
  using RowAt = std::function<ItemSpan(Count row)>;

  // Both are collective. A side may have the item `item_count`, which no row holds. Many ties are counted quickly if
  // they share their antecedent.
  TieCounts(const Communicator& ranks, Count rows, const RowAt& row_at, Item item_count, std::span<const Rule> ties,
            const MiningLimits& limits);
  TieCounts(const Communicator& ranks, const Partition& rows, Item item_count, std::span<const Rule> ties,
            const MiningLimits& limits);

  Count strata() const { return Count(by_stratum_.size()); }
  const Cell& at(std::size_t tie, Count stratum) const { return by_stratum_[stratum][tie]; }
  Cell total(std::size_t tie) const;
  Association association(std::size_t tie) const;
  // Of every tie.
  std::vector<double> in_errors() const;

  // Adds other rows' counts of the same ties.
  TieCounts& operator+=(const TieCounts& other);

 private:
  std::vector<std::vector<Cell>> by_stratum_;  // never empty
};

}  // namespace ruleveil
