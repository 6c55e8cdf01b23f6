#pragma once

#include <map>

#include "hiding/swaps/swap_policy.hpp"

namespace ruleveil::swaps {

// Rows in an order that puts like ones side by side, and each group's together.
struct RowOrder {
  std::vector<RowId> rows;
  std::vector<std::uint32_t> places;  // by row
};

// Finds a pool's rows by their items and by their likeness, as they were before any swap.
class PoolIndex {
 public:
  PoolIndex(const RowPool& pool, const SwapPolicy& policy, std::uint64_t key);

  std::span<const RowId> holders(Item item) const { return holders_[item]; }
  // Each row's value in the column of an editable cell, or none.
  const std::vector<Item>& column_of(Item cell) const { return cells_.at(policy_.column_of(cell)); }

  // By the other columns' values; each gives other columns the lead. Empty if no cell is swapped.
  const std::vector<RowOrder>& by_cells() const { return by_cells_; }
  // By stratum of length, and then as in the data, which is often by date.
  const RowOrder& by_length() const { return by_length_; }
  // Where a row of this group and number would stand in that order if it had this stratum.
  std::size_t place_by_length(RowId row, Count stratum) const;
  // A group has the same places in every order.
  std::pair<std::size_t, std::size_t> places_of_group(RowId row) const;

  // The rows from about the first to about the last that hold a plain item in this row's group. Outside them, the item
  // may not have been on sale.
  std::pair<RowId, RowId> lifetime_of(Item item, RowId row) const;

 private:
  void find_lifetimes(Item item);
  void add_orders_by_cells(std::uint64_t key);
  RowOrder order_by_cells(std::span<const std::uint32_t> columns, std::uint64_t key) const;

  const RowPool& pool_;
  const SwapPolicy& policy_;
  priced::Lists holders_;
  std::map<std::uint32_t, std::vector<Item>> cells_;  // by column and row
  std::vector<RowOrder> by_cells_;
  RowOrder by_length_;
  std::map<std::pair<Item, std::uint64_t>, std::pair<RowId, RowId>> lifetimes_;
};

}  // namespace ruleveil::swaps
