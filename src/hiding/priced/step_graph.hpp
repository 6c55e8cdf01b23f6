#pragma once

#include "hiding/priced/pool.hpp"
#include "hiding/row_classes.hpp"

namespace ruleveil::priced {

// These numbers depend on what a thread happened to explore, so no choice may depend on their order.
using VariantId = std::uint32_t;  // a class of rows after some edits; number c is class c, unedited
using StepId = std::uint32_t;     // an edit that takes rows from one variant to another

// The ledger's itemsets that leave and enter a row.
struct Effect {
  std::span<const Entry> lowered;
  std::span<const Entry> raised;

  Count size() const { return Count(lowered.size() + raised.size()); }
};

// Keeps lists of numbers where they never move.
class NumberStore {
 public:
  std::span<const std::uint32_t> keep(std::span<const std::uint32_t> numbers);
  std::size_t bytes() const { return bytes_; }

 private:
  std::vector<std::vector<std::uint32_t>> pieces_;
  std::size_t bytes_ = 0;
};

// One thread's map of the variants of the pool's rows and the steps between them, worked out as they are asked for.
// Spans of items last until the next variant is made, and those of an effect until the effects are forgotten.
class StepGraph {
 public:
  explicit StepGraph(const SearchSpace& space);

  std::size_t size() const { return classes_ + signatures_.size(); }
  std::size_t step_count() const { return changes_.size(); }
  std::size_t bytes() const;

  bool is_original(VariantId variant) const { return variant < classes_; }
  std::uint32_t class_of(VariantId variant) const { return is_original(variant) ? variant : key_of(variant).front(); }
  ItemSpan items_of(VariantId variant) const {
    return is_original(variant) ? space_->items_of(variant) : items_[variant - classes_];
  }
  // Of an edited variant, as in a Plan.
  ItemSpan key_of(VariantId variant) const { return keys_.table[variant - classes_]; }
  bool holds(VariantId variant, ItemSpan itemset, std::uint64_t signature) const;
  VariantId variant_of(ItemSpan key);

  struct StepRange {
    StepId begin = 0;
    StepId end = 0;
  };
  // Those that the policy lists.
  StepRange steps_from(VariantId variant) {
    return ranges_[variant].begin != unknown ? ranges_[variant] : list_steps(variant);
  }
  // Any other, between two variants of one class. Its change is the first item that it takes and the first it gives.
  StepId step_between(VariantId source, VariantId target);
  // The step that gives a variant these items, none of which it has.
  StepId step_adding(VariantId source, ItemSpan items);

  const ItemChange& change_of(StepId step) const { return changes_[step]; }
  VariantId source_of(StepId step) const { return steps_[step].source; }
  VariantId target_of(StepId step);
  // How much further it takes a row from the original; negative if it undoes an edit.
  Count edits_of(StepId step) const { return steps_[step].edits; }
  Effect effect_of(StepId step) {
    if (steps_[step].entries == nullptr) list_effect(step);
    const Step& known = steps_[step];
    return {{known.entries, known.lowered}, {known.entries + known.lowered, known.raised}};
  }

  // The graph is too large for the caches and is read out of order, so its users say what they will read next.
  void prefetch_variant(VariantId variant) const { __builtin_prefetch(&ranges_[variant]); }
  void prefetch_steps_from(VariantId variant) const {
    const StepRange steps = ranges_[variant];
    if (steps.begin >= steps.end) return;
    __builtin_prefetch(&changes_[steps.begin]);
    __builtin_prefetch(&changes_[steps.end - 1]);
  }
  void prefetch_step(StepId step) const { __builtin_prefetch(&steps_[step]); }
  void prefetch_effect_of(StepId step) const { __builtin_prefetch(steps_[step].entries); }

  bool knows_effect_of(StepId step) const { return steps_[step].entries != nullptr; }
  std::size_t bytes_of_effects() const { return effects_.bytes(); }
  void forget_effects();

  // The classes whose unedited rows hold an itemset of the ledger, or all of it but one item, in the pool's order.
  std::span<const std::uint32_t> holders_of(Entry entry, Item left_out = no_item);

 private:
  static constexpr std::uint32_t unknown = std::numeric_limits<std::uint32_t>::max();
  struct Step {
    VariantId source = 0;
    VariantId target = unknown;
    std::int32_t edits = 0;
    std::uint32_t lowered = 0;
    std::uint32_t raised = 0;
    const Entry* entries = nullptr;
  };
  VariantId variant_with(std::uint32_t row_class, ItemSpan items);
  StepRange list_steps(VariantId variant);
  void list_effect(StepId step);
  void keep_classes_with(Item item, std::vector<std::uint32_t>& classes) const;

  const SearchSpace* space_;
  std::uint32_t classes_;
  KeyTable keys_;  // these three by edited variant
  Partition items_;
  std::vector<std::uint64_t> signatures_;
  std::vector<StepRange> ranges_;  // by variant

  std::vector<ItemChange> changes_;  // both by step; finding a step reads only the first
  std::vector<Step> steps_;
  KeyTable other_steps_;  // by source and target; a count is the step plus one
  KeyTable holder_keys_;
  std::vector<std::span<const std::uint32_t>> holders_;

  NumberStore effects_;
  NumberStore holder_lists_;
  std::vector<ItemChange> listed_changes_;
  std::vector<std::uint32_t> listed_numbers_;
  Itemset scratch_;
  Itemset edited_;
};

}  // namespace ruleveil::priced
