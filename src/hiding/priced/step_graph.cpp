#include "hiding/priced/step_graph.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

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

StepGraph::StepGraph(const SearchSpace& space)
    : space_(&space), classes_(std::uint32_t(space.pool.classes.size())), ranges_(classes_, {unknown, unknown}) {
  // Room for two steps from each editable item of each class saves copying, and costs no memory until it is used.
  std::size_t steps = 0;
  for (Item item = 0; item < space.policy.keys.item_limit(); ++item) {
    if (space.policy.may_edit(item)) steps += 2 * space.pool.classes_with[item].size();
  }
  changes_.reserve(steps);
  steps_.reserve(steps);
}

std::size_t StepGraph::bytes() const {
  constexpr std::size_t bytes_of_variant = 48;  // with what the plan keeps of it
  return effects_.bytes() + holder_lists_.bytes() + keys_.bytes() + other_steps_.bytes() +
         items_.items.capacity() * sizeof(Item) + ranges_.capacity() * bytes_of_variant +
         steps_.size() * (sizeof(Step) + sizeof(ItemChange) + sizeof(StepId));
}

bool StepGraph::holds(VariantId variant, ItemSpan itemset, std::uint64_t signature) const {
  const std::uint64_t own = is_original(variant) ? space_->pool.signatures[variant] : signatures_[variant - classes_];
  return (signature & ~own) == 0 && contains_all(items_of(variant), itemset);
}

VariantId StepGraph::variant_of(ItemSpan key) {
  if (key.size() == 1) return key.front();
  const std::uint32_t place = keys_.insert(key);
  if (place == signatures_.size()) {
    std::ranges::set_symmetric_difference(space_->items_of(key.front()), key.subspan(1),
                                          std::back_inserter(items_.items));
    items_.append({});
    signatures_.push_back(signature_of(items_[place]));
    ranges_.push_back({unknown, unknown});
  }
  return classes_ + place;
}

VariantId StepGraph::variant_with(std::uint32_t row_class, ItemSpan items) {
  scratch_.assign(1, row_class);
  std::ranges::set_symmetric_difference(space_->items_of(row_class), items, std::back_inserter(scratch_));
  return variant_of(scratch_);
}

StepGraph::StepRange StepGraph::list_steps(VariantId variant) {
  const ItemSpan original = space_->items_of(class_of(variant));
  space_->policy.list_changes(space_->pool.classes[class_of(variant)], items_of(variant), listed_changes_);
  const auto side = [&](Item item) { return item == no_item ? 0 : contains(original, item) ? 1 : -1; };
  ranges_[variant] = {StepId(steps_.size()), StepId(steps_.size() + listed_changes_.size())};
  for (const ItemChange& change : listed_changes_) {
    changes_.push_back(change);
    steps_.push_back(
        {.source = variant,
         .edits = side(change.removed) + side(change.also_removed) - side(change.added) - side(change.also_added)});
  }
  return ranges_[variant];
}

StepId StepGraph::step_between(VariantId source, VariantId target) {
  assert(class_of(source) == class_of(target) && source != target);
  const std::uint32_t place = other_steps_.insert(std::array{source, target});
  Count& known = other_steps_.table.counts[place];
  if (known > 0) return StepId(known - 1);
  const auto first_only_in = [&](VariantId one, VariantId other) {
    const ItemSpan items = items_of(one);
    const auto found = std::ranges::find_if(items, [&](Item item) { return !contains(items_of(other), item); });
    return found == items.end() ? no_item : *found;
  };
  const auto edits_in = [&](VariantId variant) {
    return is_original(variant) ? 0 : std::int32_t(key_of(variant).size() - 1);
  };
  changes_.push_back({first_only_in(source, target), first_only_in(target, source)});
  steps_.push_back({source, target, edits_in(target) - edits_in(source)});
  known = std::ssize(steps_);
  return StepId(known - 1);
}

StepId StepGraph::step_adding(VariantId source, ItemSpan items) {
  edited_.clear();
  std::ranges::merge(items_of(source), items, std::back_inserter(edited_));
  return step_between(source, variant_with(class_of(source), edited_));
}

VariantId StepGraph::target_of(StepId step) {
  if (steps_[step].target == unknown) {
    const ItemSpan items = items_of(steps_[step].source);
    edited_.assign(items.begin(), items.end());
    changes_[step].apply_to(edited_);
    steps_[step].target = variant_with(class_of(steps_[step].source), edited_);
  }
  return steps_[step].target;
}

void StepGraph::forget_effects() {
  for (Step& step : steps_) step.entries = nullptr;
  effects_ = {};
}

// Most steps are only priced, so their targets are not made.
void StepGraph::list_effect(StepId step) {
  Step& known = steps_[step];
  const ItemSpan before = items_of(known.source);
  const ItemSpan start = known.target == unknown ? before : items_of(known.target);
  edited_.assign(start.begin(), start.end());
  if (known.target == unknown) changes_[step].apply_to(edited_);
  listed_numbers_.clear();
  if (changes_[step].removed != no_item)
    space_->ledger.effects.find_only_in(before, edited_, scratch_, listed_numbers_);
  known.lowered = std::uint32_t(listed_numbers_.size());
  if (changes_[step].added != no_item) space_->ledger.effects.find_only_in(edited_, before, scratch_, listed_numbers_);
  known.raised = std::uint32_t(listed_numbers_.size() - known.lowered);
  known.entries = effects_.keep(listed_numbers_).data();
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
  listed_numbers_.assign(with_rarest.begin(), with_rarest.end());
  for (const Item item : std::span(items).subspan(1)) keep_classes_with(item, listed_numbers_);
  return holders_.emplace_back(holder_lists_.keep(listed_numbers_));
}

void StepGraph::keep_classes_with(Item item, std::vector<std::uint32_t>& classes) const {
  const std::vector<bool>& is_in_class = space_->pool.is_in_class[item];
  const std::uint64_t signature = signature_of({&item, 1});
  std::size_t kept = 0;
  for (const std::uint32_t row_class : classes) {
    classes[kept] = row_class;
    kept += is_in_class.empty() ? holds(row_class, {&item, 1}, signature) : is_in_class[row_class];
  }
  classes.resize(kept);
}

}  // namespace ruleveil::priced
