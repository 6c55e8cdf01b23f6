#pragma once

#include "hiding/edited_rows.hpp"
#include "hiding/priced/edit_policy.hpp"

namespace ruleveil::priced {

// By local row: how many rows it stands for in a pool, or 0 if it is not there. Empty if every row stands for itself.
using RowWeights = std::vector<std::uint32_t>;

// A bit for each item, modulo 64: a quick test that a row cannot hold an itemset.
std::uint64_t signature_of(ItemSpan items);

// The rows that a search may edit, as classes with their sizes. It is the same on every rank, in a scrambled order.
struct Pool {
  ItemsetTable classes;  // by their keys
  std::vector<std::uint64_t> signatures;
  Lists classes_with;                          // by item
  std::vector<std::vector<bool>> is_in_class;  // the same by item and class, but empty for all except the commonest

  std::size_t bytes() const;
};

// What every island of one search works on.
struct SearchSpace {
  const SearchSettings& settings;
  const Ledger& ledger;
  const EditPolicy& policy;
  const Pool& pool;
  const std::vector<Count>& counts;  // of the ledger's itemsets before any edit of the pool

  ItemSpan items_of(std::uint32_t row_class) const { return policy.keys.items_of(pool.classes[row_class]); }
  // `signature` is the itemset's, or 0.
  bool class_holds(std::uint32_t row_class, ItemSpan itemset, std::uint64_t signature) const;
  void keep_classes_with(Item item, std::vector<std::uint32_t>& classes) const;
};

// A solution. Each key is a class followed by the items that its rows lose or gain, and each count is the number of
// rows that do. Its size is bounded by the pool, not by the rows.
using Plan = ItemsetTable;

void put_plan(ByteWriter& writer, const Plan& plan);
// Refuses bytes that are no table.
Plan get_plan(ByteReader& reader);
std::string packed_plan(const Plan& plan);
Plan unpacked_plan(std::string_view bytes);

// The items that are in one of the two, and not in both.
Itemset toggled(ItemSpan items, ItemSpan others);

// The counts of the ledger's itemsets after a plan.
std::vector<Count> counts_after(const Plan& plan, const SearchSpace& space);

// None if the rows have more than `most_classes` classes. Collective.
std::optional<Pool> gather_pool(const Communicator& ranks, const EditedRows& rows, const RowKeys& keys,
                                const RowWeights& weights, Count most_classes);

// Edits the rows of a pool whose weights are at most 1. `key` decides which rows of a class are taken. Collective.
void apply_plan(const Communicator& ranks, const Plan& plan, const Pool& pool, const RowKeys& keys,
                const RowWeights& weights, std::uint64_t key, EditedRows& rows);

}  // namespace ruleveil::priced
