#pragma once

#include "hiding/priced/removal_table.hpp"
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
// The first steps are those of the table of removals, which all threads share.
// The spans of an effect last until the effects are forgotten, and that of a key until the next variant is made.
class StepGraph {
 public:
  StepGraph(const SearchSpace& space, RemovalTable removals);

  std::size_t size() const { return classes_ + edited_.size(); }
  std::size_t step_count() const { return removals_.size() + steps_.size(); }
  std::size_t bytes() const;

  bool is_original(VariantId variant) const { return variant < classes_; }
  std::uint32_t class_of(VariantId variant) const {
    return is_original(variant) ? variant : edited_[variant - classes_].row_class;
  }
  ItemSpan items_of(VariantId variant) const {
    if (is_original(variant)) return space_->items_of(variant);
    return {edited_[variant - classes_].items, edited_[variant - classes_].size};
  }
  // Of an edited variant, as in a Plan.
  ItemSpan key_of(VariantId variant) const { return keys_.table[variant - classes_]; }
  bool holds(VariantId variant, ItemSpan itemset, std::uint64_t signature) const {
    if (is_original(variant)) return space_->class_holds(variant, itemset, signature);
    return (signature & ~edited_[variant - classes_].signature) == 0 && contains_all(items_of(variant), itemset);
  }
  VariantId variant_of(ItemSpan key);
  std::vector<VariantId> variants_of(const Plan& plan);

  // Visits the steps that the policy lists for a variant, if `is_wanted(removed, added)` says so.
  template <class Wanted, class Visit>
  void for_each_step(VariantId variant, const Wanted& is_wanted, const Visit& visit) {
    if (variant < removals_.classes()) {
      for (StepId step = removals_.first_of(variant), end = removals_.first_of(variant + 1); step < end; ++step) {
        if (is_wanted(removals_.item_of(step), no_item)) visit(step);
      }
      return;
    }
    const Range listed = listed_of(variant).begin != unknown ? listed_of(variant) : list_edits(variant);
    for (std::uint32_t place = listed.begin; place < listed.end; ++place) {
      ListedEdit& edit = listed_edits_[place];
      if (!is_wanted(edit.removed, edit.added)) continue;
      if (edit.step == unknown) edit.step = make_step(variant, {edit.removed, edit.added});
      visit(edit.step);
    }
  }
  struct Range {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };
  // Those of the listed steps that take an edited variant nearer to its class.
  Range undoing_steps(VariantId variant) {
    const Range known = edited_[variant - classes_].undoing;
    return known.begin != unknown ? known : list_undoing(variant);
  }
  // Any other, between two variants of one class. Its change is the first item that it takes and the first it gives.
  StepId step_between(VariantId source, VariantId target);
  // Some step that takes rows from its class to an edited variant. Which one depends on what was asked before.
  StepId step_from_class(VariantId variant);
  // The step that gives a variant these items, none of which it has.
  StepId step_adding(VariantId source, ItemSpan items);

  ItemChange change_of(StepId step) const {
    return is_shared(step) ? ItemChange{removals_.item_of(step)} : kinds_[own(step).kind].change;
  }
  VariantId source_of(StepId step) const { return is_shared(step) ? removals_.class_of(step) : own(step).source; }
  VariantId target_of(StepId step);
  // How much further it takes a row from the original; negative if it undoes an edit.
  Count edits_of(StepId step) const { return is_shared(step) ? 1 : kinds_[own(step).kind].edits; }
  Effect effect_of(StepId step) {
    if (is_shared(step)) return {removals_.lowered_by(step)};
    if (own(step).entries == nullptr) list_effect(step);
    const Step& known = own(step);
    return {{known.entries + (known.is_reversed ? known.raised : 0), known.lowered},
            {known.entries + (known.is_reversed ? 0 : known.lowered), known.raised}};
  }

  // The graph is too large for the caches and is read out of order, so its users say what they will read next.
  void prefetch_edits_of(std::span<const std::uint32_t> classes) const;
  [[gnu::always_inline]] void prefetch_step(StepId step) const {
    if (is_shared(step)) return removals_.prefetch_lowered_by(step);
    __builtin_prefetch(&own(step));
  }
  [[gnu::always_inline]] void prefetch_effect_of(StepId step) const {
    if (!is_shared(step)) __builtin_prefetch(own(step).entries);
  }

  bool knows_effect_of(StepId step) const { return is_shared(step) || own(step).entries != nullptr; }
  std::size_t bytes_of_effects() const { return effects_.bytes(); }
  void forget_effects();

  // The classes whose unedited rows hold an itemset of the ledger, or all of it but one item, in the pool's order.
  std::span<const std::uint32_t> holders_of(Entry entry, Item left_out = no_item);

 private:
  static constexpr std::uint32_t unknown = std::numeric_limits<std::uint32_t>::max();
  struct alignas(32) EditedVariant {
    const Item* items = nullptr;
    std::uint32_t size = 0;
    std::uint32_t row_class = 0;
    std::uint64_t signature = 0;
    Range undoing = {unknown, unknown};
  };
  // Most are never wanted, so they get no step.
  struct ListedEdit {
    Item removed = no_item;
    Item added = no_item;
    StepId step = unknown;
  };
  // What many steps have in common.
  struct StepKind {
    ItemChange change;
    std::int32_t edits = 0;
  };
  struct alignas(32) Step {
    VariantId source = 0;
    VariantId target = unknown;
    std::uint32_t kind = 0;
    std::uint32_t lowered = 0;
    std::uint32_t raised = 0;
    bool is_reversed = false;  // whether the raised entries come first
    const Entry* entries = nullptr;
  };
  bool is_shared(StepId step) const { return step < removals_.size(); }
  Step& own(StepId step) { return steps_[step - removals_.size()]; }
  const Step& own(StepId step) const { return steps_[step - removals_.size()]; }
  Range& listed_of(VariantId variant) { return listed_[variant - removals_.classes()]; }
  void add_new_variants();
  VariantId variant_with(std::uint32_t row_class, ItemSpan items);
  std::int32_t edits_so_far(VariantId variant) const;
  std::int32_t edits_in(ItemChange change, VariantId source) const;
  StepId make_step(VariantId source, VariantId target, StepKind kind);
  StepId make_step(VariantId source, ItemChange change);
  const std::vector<ItemChange>& changes_of(VariantId variant);
  Range list_edits(VariantId variant);
  Range list_undoing(VariantId variant);
  void list_effect(StepId step);
  bool borrow_effect(StepId step);

  const SearchSpace* space_;
  std::uint32_t classes_;
  RemovalTable removals_;
  KeyTable keys_;  // these three by edited variant
  std::vector<EditedVariant> edited_;
  std::vector<StepId> steps_from_classes_;
  std::vector<Range> listed_;  // by variant, but for the classes of the table
  std::vector<ListedEdit> listed_edits_;

  std::vector<Step> steps_;
  KeyTable kind_keys_;
  std::vector<StepKind> kinds_;
  KeyTable other_steps_;  // by source and target; a count is the step plus one
  KeyTable holder_keys_;
  std::vector<std::span<const std::uint32_t>> holders_;

  NumberStore effects_;
  NumberStore lasting_lists_;  // of items and of holders
  std::vector<ItemChange> changes_;
  std::vector<std::uint32_t> numbers_;
  Itemset scratch_;
  Itemset changed_;
};

}  // namespace ruleveil::priced
