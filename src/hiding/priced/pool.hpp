#pragma once

#include "core/random.hpp"
#include "hiding/priced/draft.hpp"
#include "hiding/priced/edit_policy.hpp"

namespace ruleveil::priced {

struct ItemsetHash {
  std::size_t operator()(ItemSpan items) const {
    std::uint64_t hash = 0;
    for (const Item item : items) hash = (hash + item + 1) * golden_step + (hash >> 32);
    return scramble(hash);
  }
};

// By local row: how many rows it stands for in a pool, or 0 if it is not there. Empty if every row stands for itself.
using RowWeights = std::vector<std::uint32_t>;

// The rows that a search may edit, as classes with their sizes. It is the same on every rank, in a scrambled order.
struct Pool {
  ItemsetTable classes;
  std::vector<std::vector<std::uint32_t>> classes_with;  // by item
};

// So many rows of a class become `items`.
struct EditedRows {
  std::uint32_t row_class = 0;
  Itemset items;
  Count rows = 0;

  auto operator<=>(const EditedRows&) const = default;
};

// A solution. Its size is bounded by the pool and the ledger, not by the rows.
struct Plan {
  std::vector<EditedRows> edited;  // sorted
  std::vector<Count> counts;       // of the ledger's itemsets afterwards

  std::string packed() const;
  static Plan unpacked(std::string_view bytes);
};

// None if the rows have more than `most_classes` classes. Collective.
std::optional<Pool> gather_pool(const Communicator& ranks, const Draft& draft, const EditPolicy& policy,
                                const RowWeights& weights, Count most_classes);

// Edits the rows of a pool whose weights are at most 1. `key` decides which rows of a class are taken. Collective.
void apply_plan(const Communicator& ranks, const Plan& plan, const Pool& pool, const EditPolicy& policy,
                const RowWeights& weights, std::uint64_t key, Draft& draft);

}  // namespace ruleveil::priced
