#pragma once

#include <functional>

#include "hiding/edited_rows.hpp"
#include "hiding/priced/ledger.hpp"
#include "parallel/row_owners.hpp"

// Bringing rows together, since the two rows of a swap may lie on any ranks. Every function is collective.
namespace ruleveil::swaps {

using RowId = std::uint32_t;  // a position in a pool
inline constexpr RowId no_row = std::numeric_limits<RowId>::max();

// Some rows as they are now, in the data's order.
struct RowPool {
  Partition rows;
  std::vector<Count> numbers;         // in the data
  std::vector<std::uint64_t> groups;  // see HidingRequest::within
  std::vector<Item> markers;          // see LengthMarkers

  RowId size() const { return RowId(numbers.size()); }
};

// This rank's rows with the edits so far, and the ledger's counts over all ranks.
class OwnRows {
 public:
  OwnRows(const Communicator& ranks, const HidingProblem& problem, const priced::Ledger& ledger);

  const EditedRows& rows() const { return rows_; }
  const std::vector<Count>& counts() const { return counts_; }

  // The rows that `is_taken` picks by their number and their items, on every rank. Threads call it.
  RowPool gather(const std::function<bool(Count number, ItemSpan items)>& is_taken) const;
  // Edits rows by their numbers in the data. Each rank may give other edits.
  void edit(const std::vector<Edit>& edits);
  // Deals all rows into so many pools, each spread evenly over the data, and makes the edits that `work` returns for
  // each. Threads call it, on whichever rank has the pool.
  using PoolWork = std::function<std::vector<Edit>(const RowPool& pool, std::uint64_t key)>;
  void edit_in_pools(Count pools, std::uint64_t key, const PoolWork& work);

  // All edits so far. With `are_moves`, an item's removals and additions within a group are paired in the order of the
  // rows, so that each line travels the shortest way.
  std::vector<Edit> all_edits(bool are_moves) const;

 private:
  std::uint64_t group_of(Count row) const;
  void put_row(Count row, ByteWriter& packed) const;

  const Communicator& ranks_;
  const HidingProblem& problem_;
  const priced::Ledger& ledger_;
  EditedRows rows_;
  std::vector<Count> counts_;
  RowOwners owners_;
};

// The ledger's itemsets that a row loses and gains.
struct Effect {
  void find(const priced::Ledger& ledger, ItemSpan before, ItemSpan after, Item marker);
  std::size_t size() const { return lowered.size() + raised.size(); }

  std::vector<priced::Entry> lowered;
  std::vector<priced::Entry> raised;
};

}  // namespace ruleveil::swaps
