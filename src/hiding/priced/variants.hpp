#pragma once

#include <unordered_map>

#include "hiding/priced/ledger.hpp"
#include "hiding/priced/pool.hpp"

namespace ruleveil::priced {

// What every agent of one search works on.
struct Terrain {
  const Ledger& ledger;
  const EditPolicy& policy;
  const Pool& pool;
  const std::vector<Count>& counts;  // of the ledger's itemsets before any edit of the pool
};

// What the places of a Merit hold.
enum MeritPlace { merit_broken_keeps, merit_side_effects, merit_edits };

// Numbers that depend on what a thread happened to explore, so no choice may depend on their order.
using VariantId = std::uint32_t;
using StepId = std::uint32_t;

// A bit for each item, modulo 64: a quick test that a row cannot hold an itemset.
std::uint64_t signature_of(ItemSpan items);

// A class of rows after some edits. Variant number c is class c, unedited.
struct Variant {
  std::uint32_t row_class = 0;
  std::uint64_t signature = 0;
  std::uint64_t original_signature = 0;
};

struct Step {
  VariantId source = 0;
  ItemChange change;
  std::int32_t edits = 0;  // how much further it takes a row from the original; negative if it undoes an edit
};

// The ledger's itemsets that leave and enter a row. The spans last until the next call of effect_of.
struct Effect {
  std::span<const Entry> lowered;
  std::span<const Entry> raised;

  Count size() const { return Count(lowered.size() + raised.size()); }
};

// One thread's map of the variants of the pool's rows and the steps between them, worked out as they are asked for.
class Variants {
 public:
  explicit Variants(const Terrain& terrain);

  std::size_t size() const { return variants_.size(); }
  std::size_t bytes() const;
  const Variant& operator[](VariantId variant) const { return variants_[variant]; }
  bool is_original(VariantId variant) const { return variant == variants_[variant].row_class; }
  ItemSpan items_of(VariantId variant) const { return items_[variant]; }
  VariantId find(std::uint32_t row_class, ItemSpan items);

  struct StepRange {
    StepId begin = 0;
    StepId end = 0;
  };
  StepRange steps_from(VariantId variant);
  const Step& step(StepId step) const { return steps_[step].step; }
  std::size_t step_count() const { return steps_.size(); }
  VariantId target_of(StepId step);
  Effect effect_of(StepId step) {
    if (steps_[step].lowered.begin == unknown) list_effect(step);
    return {entries_of(steps_[step].lowered), entries_of(steps_[step].raised)};
  }

  // The classes whose unedited rows hold these items, in the pool's order.
  const std::vector<std::uint32_t>& holders_of(ItemSpan items);

 private:
  static constexpr std::uint32_t unknown = std::numeric_limits<std::uint32_t>::max();
  struct Run {
    std::uint32_t begin = unknown;
    std::uint32_t size = 0;
  };
  struct KnownStep {
    Step step;
    VariantId target = unknown;
    Run lowered;
    Run raised;
  };
  std::span<const Entry> entries_of(Run run) const { return {entries_.data() + run.begin, run.size}; }
  Itemset items_after(const Step& step) const;
  Run list_entries(ItemSpan row, Item first, Item second);
  void list_effect(StepId step);

  const Terrain* terrain_;
  std::vector<Variant> variants_;
  Partition items_;                     // by variant
  std::vector<StepRange> step_ranges_;  // by variant
  std::vector<KnownStep> steps_;
  std::vector<Entry> entries_;
  std::unordered_map<Itemset, VariantId, ItemsetHash> known_;  // by items, followed by the class
  std::unordered_map<Itemset, std::vector<std::uint32_t>, ItemsetHash> holders_;
  // Many rows differ only in items that a change has nothing to do with, and share its run of entries.
  std::unordered_map<Itemset, Run, ItemsetHash> runs_;  // by the partners in the row, followed by the changed items
  Itemset run_key_;
  std::vector<ItemChange> changes_;
};

}  // namespace ruleveil::priced
