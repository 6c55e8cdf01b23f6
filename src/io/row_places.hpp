#pragma once

#include <unordered_map>

#include "io/id_list.hpp"
#include "parallel/send_rows.hpp"
#include "ruleveil/partition.hpp"

// Bringing rows to the ranks and places of other rows, which they stand for. Every call is collective.
namespace ruleveil {

inline constexpr Count no_row = -1;

// The consecutive rows that one rank owns.
struct RowRange {
  Count first = 0;
  Count size = 0;
};

inline RowRange range_of(const Partition& rows) { return {rows.first_row, rows.size()}; }

// One row for each of a range. It is empty where none was sent.
struct PlacedRows {
  Partition rows;
  std::vector<Count> sources;  // the global row that each came from, or no_row
  Count repeated = no_row;     // the first global row that was sent to a place after another, and so was dropped

  bool has(Count row) const { return sources[row] != no_row; }
};

// `targets` has a global row of the ranges for each local row, or no_row.
PlacedRows place_rows(const Communicator& ranks, const Partition& rows, std::span<const Count> targets, RowRange range);
// The same for a number beside each row. A place that gets none has no_row.
std::vector<Count> place_values(const Communicator& ranks, std::span<const Count> values,
                                std::span<const Count> targets, RowRange range);

// The rows that `is_chosen` takes, numbered anew. They stay on their ranks.
Partition chosen_rows(const Communicator& ranks, const Partition& rows,
                      const std::function<bool(Count row)>& is_chosen);

// The rows with those that were placed in their stead. A partition without rows stands for empty ones.
Partition overlaid(const Communicator& ranks, const Partition& rows, const PlacedRows& placed);

// Finds rows by their ids. Each rank keeps the ids that hash to it.
class IdIndex {
 public:
  IdIndex(const Communicator& ranks, const IdList& ids);
  IdIndex(const IdIndex&) = delete;
  IdIndex& operator=(const IdIndex&) = delete;

  bool has_repeats() const { return has_repeats_; }
  // The global row of each id, or no_row.
  std::vector<Count> rows_of(const IdList& ids) const;

 private:
  Communicator ranks_;
  ArrivedRows<char> ids_;
  std::unordered_map<std::string_view, Count> rows_;
  bool has_repeats_ = false;
};

}  // namespace ruleveil
