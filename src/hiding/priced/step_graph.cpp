#include "hiding/priced/step_graph.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace ruleveil::priced {

std::span<const std::uint32_t> NumberStore::keep(std::span<const std::uint32_t> numbers) {
  constexpr std::size_t least_piece = 1 << 16;
  if (pieces_.empty() || pieces_.back().capacity() - pieces_.back().size() <= numbers.size()) {
    pieces_.emplace_back().reserve(std::max(least_piece, 4 * numbers.size()));
    bytes_ += pieces_.back().capacity() * sizeof(std::uint32_t);
  }
  std::vector<std::uint32_t>& last = pieces_.back();
  last.insert(last.end(), numbers.begin(), numbers.end());
  return std::span(last).last(numbers.size());
}

StepGraph::StepGraph(const SearchSpace& space, RemovalTable removals)
    : space_(&space), classes_(std::uint32_t(space.pool.classes.size())), removals_(std::move(removals)) {
  // Room for two edits of each editable item of each class saves copying, and costs no memory until it is used.
  std::size_t edits = 0;
  for (Item item = 0; item < space.policy.keys.item_limit(); ++item) {
    if (space.policy.may_edit(item)) edits += 2 * space.pool.classes_with[item].size();
  }
  listed_edits_.reserve(edits);
  steps_.reserve(edits);
  edited_.reserve(classes_);
  listed_.reserve(2 * std::size_t{classes_});
  listed_.resize(classes_ - removals_.classes(), {unknown, unknown});
}

std::size_t StepGraph::bytes() const {
  constexpr std::size_t bytes_of_variant = 48;  // with what the plan keeps of it
  return effects_.bytes() + lasting_lists_.bytes() + keys_.bytes() + other_steps_.bytes() + kind_keys_.bytes() +
         size() * bytes_of_variant + edited_.size() * sizeof(EditedVariant) +
         listed_edits_.size() * sizeof(ListedEdit) + steps_.size() * sizeof(Step);
}

void StepGraph::add_new_variants() {
  while (std::ssize(edited_) < keys_.table.size()) {
    const ItemSpan key = keys_.table[std::ssize(edited_)];
    numbers_.clear();
    std::ranges::set_symmetric_difference(space_->items_of(key.front()), key.subspan(1), std::back_inserter(numbers_));
    edited_.push_back(
        {lasting_lists_.keep(numbers_).data(), std::uint32_t(numbers_.size()), key.front(), signature_of(numbers_)});
    steps_from_classes_.push_back(unknown);
    listed_.push_back({unknown, unknown});
  }
}

VariantId StepGraph::variant_of(ItemSpan key) {
  if (key.size() == 1) return key.front();
  const std::uint32_t place = keys_.insert(key);
  add_new_variants();
  return classes_ + place;
}

std::vector<VariantId> StepGraph::variants_of(const Plan& plan) {
  std::vector<VariantId> variants = keys_.insert_all(plan);
  add_new_variants();
  for (VariantId& variant : variants) variant += classes_;
  return variants;
}

VariantId StepGraph::variant_with(std::uint32_t row_class, ItemSpan items) {
  scratch_.assign(1, row_class);
  std::ranges::set_symmetric_difference(space_->items_of(row_class), items, std::back_inserter(scratch_));
  return variant_of(scratch_);
}

std::int32_t StepGraph::edits_so_far(VariantId variant) const {
  return is_original(variant) ? 0 : std::int32_t(key_of(variant).size() - 1);
}

std::int32_t StepGraph::edits_in(ItemChange change, VariantId source) const {
  const ItemSpan changed = is_original(source) ? ItemSpan() : key_of(source).subspan(1);
  const auto edits = [&](Item item) { return item == no_item ? 0 : contains(changed, item) ? -1 : 1; };
  return edits(change.removed) + edits(change.also_removed) + edits(change.added) + edits(change.also_added);
}

StepId StepGraph::make_step(VariantId source, VariantId target, StepKind kind) {
  const std::uint32_t place = kind_keys_.insert(std::bit_cast<std::array<Item, sizeof kind / sizeof(Item)>>(kind));
  if (place == kinds_.size()) kinds_.push_back(kind);
  steps_.push_back({source, target, place});
  return StepId(step_count() - 1);
}

StepId StepGraph::make_step(VariantId source, ItemChange change) {
  return make_step(source, unknown, {change, edits_in(change, source)});
}

const std::vector<ItemChange>& StepGraph::changes_of(VariantId variant) {
  space_->policy.list_changes(space_->pool.classes[class_of(variant)], items_of(variant), changes_);
  return changes_;
}

StepGraph::Range StepGraph::list_undoing(VariantId variant) {
  const auto first = StepId(step_count());
  for (const ItemChange& change : changes_of(variant)) {
    if (edits_in(change, variant) < 0) make_step(variant, change);
  }
  return edited_[variant - classes_].undoing = {first, StepId(step_count())};
}

StepGraph::Range StepGraph::list_edits(VariantId variant) {
  StepId next_undoing = is_original(variant) ? unknown : undoing_steps(variant).begin;
  const auto first = std::uint32_t(listed_edits_.size());
  for (const ItemChange& change : changes_of(variant)) {
    ListedEdit edit{change.removed, change.added};
    if (!is_original(variant) && edits_in(change, variant) < 0) {
      edit.step = next_undoing++;
    } else if (change.also_removed != no_item) {
      edit.step = make_step(variant, change);  // a listed edit has no room for a second cell
    }
    listed_edits_.push_back(edit);
  }
  return listed_of(variant) = {first, std::uint32_t(listed_edits_.size())};
}

StepId StepGraph::step_between(VariantId source, VariantId target) {
  assert(class_of(source) == class_of(target) && source != target);
  const std::uint32_t place = other_steps_.insert(std::array{source, target});
  Count& known = other_steps_.table.counts[place];
  if (known > 0) return StepId(known - 1);
  const auto first_only_in = [&](VariantId one, VariantId other) {
    const ItemSpan items = items_of(one);
    const auto found = std::ranges::mismatch(items, items_of(other));
    const ItemSpan rest(found.in2, items_of(other).end());
    const auto only = std::find_if(found.in1, items.end(), [&](Item item) { return !contains(rest, item); });
    return only == items.end() ? no_item : *only;
  };
  const ItemChange change{first_only_in(source, target), first_only_in(target, source)};
  known = Count(make_step(source, target, {change, edits_so_far(target) - edits_so_far(source)})) + 1;
  return StepId(known - 1);
}

StepId StepGraph::step_from_class(VariantId variant) {
  StepId& step = steps_from_classes_[variant - classes_];
  if (step == unknown && removals_.classes() > 0 && edits_so_far(variant) == 1) {
    const Item item = key_of(variant).back();
    for_each_step(
        class_of(variant), [&](Item removed, Item) { return removed == item; },
        [&](StepId removal) { step = removal; });
  }
  if (step == unknown) step = step_between(class_of(variant), variant);
  return step;
}

StepId StepGraph::step_adding(VariantId source, ItemSpan items) {
  changed_.clear();
  std::ranges::merge(items_of(source), items, std::back_inserter(changed_));
  return step_between(source, variant_with(class_of(source), changed_));
}

VariantId StepGraph::target_of(StepId step) {
  if (is_shared(step)) {
    const VariantId target = variant_of(std::array{removals_.class_of(step), removals_.item_of(step)});
    steps_from_classes_[target - classes_] = step;
    return target;
  }
  Step& known = own(step);
  if (known.target == unknown) {
    const ItemSpan items = items_of(known.source);
    changed_.assign(items.begin(), items.end());
    change_of(step).apply_to(changed_);
    known.target = variant_with(class_of(known.source), changed_);
    if (is_original(known.source)) steps_from_classes_[known.target - classes_] = step;
  }
  return known.target;
}

// Each loop reads what the one before has asked for, so the classes wait for memory side by side.
void StepGraph::prefetch_edits_of(std::span<const std::uint32_t> classes) const {
  if (removals_.classes() > 0) return removals_.prefetch(classes);
  const auto prefetch_span = [](auto values) {
    if (values.empty()) return;
    __builtin_prefetch(&values.front());
    __builtin_prefetch(&values[values.size() / 2]);
    __builtin_prefetch(&values.back());
  };
  const ItemsetTable& keys = space_->pool.classes;
  for (const std::uint32_t row_class : classes) __builtin_prefetch(&listed_[row_class]);
  for (const std::uint32_t row_class : classes) {
    const Range listed = listed_[row_class];
    if (listed.begin == unknown) {
      __builtin_prefetch(&keys.offsets[row_class]);
    } else {
      prefetch_span(std::span(listed_edits_).subspan(listed.begin, listed.end - listed.begin));
    }
  }
  for (const std::uint32_t row_class : classes) {
    if (listed_[row_class].begin == unknown) prefetch_span(keys[row_class]);
  }
}

void StepGraph::forget_effects() {
  for (Step& step : steps_) step.entries = nullptr;
  effects_ = {};
}

// All steps between a class and one of its variants, in either direction, change the same itemsets.
bool StepGraph::borrow_effect(StepId step) {
  Step& borrower = own(step);
  const bool goes_back = !is_original(borrower.source);
  const VariantId variant = goes_back ? borrower.source : borrower.target;
  if (variant == unknown || (goes_back && edits_of(step) != -edits_so_far(variant))) return false;
  const StepId lender = steps_from_classes_[variant - classes_];
  if (lender == unknown || !knows_effect_of(lender)) return false;
  const Effect lent = effect_of(lender);
  borrower.lowered = std::uint32_t((goes_back ? lent.raised : lent.lowered).size());
  borrower.raised = std::uint32_t((goes_back ? lent.lowered : lent.raised).size());
  borrower.is_reversed = goes_back;
  borrower.entries = lent.lowered.data();
  return true;
}

// Most steps are only priced, so their targets are not made.
void StepGraph::list_effect(StepId step) {
  if (borrow_effect(step)) return;
  Step& known = own(step);
  const EffectFinder& finder = space_->ledger.effects;
  const ItemChange change = change_of(step);
  const ItemSpan before = items_of(known.source);
  const bool only_removes = change.added == no_item;
  numbers_.clear();
  if (only_removes && known.target == unknown) {
    finder.find_with(change.removed, before, numbers_);
    known.lowered = std::uint32_t(numbers_.size());
  } else {
    const ItemSpan start = known.target == unknown ? before : items_of(known.target);
    changed_.assign(start.begin(), start.end());
    if (known.target == unknown) change.apply_to(changed_);
    if (change.removed != no_item) finder.find_only_in(before, changed_, scratch_, numbers_);
    known.lowered = std::uint32_t(numbers_.size());
    if (!only_removes) finder.find_only_in(changed_, before, scratch_, numbers_);
  }
  known.raised = std::uint32_t(numbers_.size() - known.lowered);
  known.is_reversed = false;
  known.entries = effects_.keep(numbers_).data();
}

std::span<const std::uint32_t> StepGraph::holders_of(Entry entry, Item left_out) {
  const std::uint32_t place = holder_keys_.insert(std::array{entry, left_out});
  if (place < holders_.size()) return holders_[place];
  const Lists& classes_with = space_->pool.classes_with;
  Itemset items = without(space_->ledger[entry], {&left_out, 1});
  assert(!items.empty());
  std::ranges::sort(items, {}, [&](Item item) { return classes_with[item].size(); });
  const auto with_rarest = classes_with[items.front()];
  if (items.size() == 1) return holders_.emplace_back(with_rarest);
  numbers_.assign(with_rarest.begin(), with_rarest.end());
  for (const Item item : std::span(items).subspan(1)) space_->keep_classes_with(item, numbers_);
  return holders_.emplace_back(lasting_lists_.keep(numbers_));
}

}  // namespace ruleveil::priced
