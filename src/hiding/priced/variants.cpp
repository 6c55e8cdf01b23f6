#include "hiding/priced/variants.hpp"

#include <algorithm>
#include <numeric>

namespace ruleveil::priced {

std::uint64_t signature_of(ItemSpan items) {
  std::uint64_t signature = 0;
  for (const Item item : items) signature |= std::uint64_t{1} << item % 64;
  return signature;
}

Variants::Variants(const Terrain& terrain) : terrain_(&terrain) {
  for (std::uint32_t row_class = 0; row_class < terrain.pool.classes.size(); ++row_class) {
    const ItemSpan items = terrain.policy.items_of(terrain.pool.classes[row_class]);
    variants_.push_back({row_class, signature_of(items), signature_of(items)});
    items_.append(items);
  }
  step_ranges_.resize(variants_.size(), {unknown, unknown});
}

std::size_t Variants::bytes() const {
  constexpr std::size_t bytes_of_key = 160;
  return entries_.size() * sizeof(Entry) + steps_.size() * sizeof(KnownStep) +
         (known_.size() + runs_.size()) * bytes_of_key + 2 * items_.items.size() * sizeof(Item);
}

VariantId Variants::find(std::uint32_t row_class, ItemSpan items) {
  if (std::ranges::equal(items, items_[row_class])) return row_class;
  Itemset key(items.begin(), items.end());
  key.push_back(row_class);
  const auto [place, is_new] = known_.try_emplace(std::move(key), VariantId(variants_.size()));
  if (is_new) {
    variants_.push_back({row_class, signature_of(items), variants_[row_class].signature});
    items_.append(items);
    step_ranges_.push_back({unknown, unknown});
  }
  return place->second;
}

Variants::StepRange Variants::steps_from(VariantId variant) {
  StepRange& range = step_ranges_[variant];
  if (range.begin != unknown) return range;
  const std::uint32_t row_class = variants_[variant].row_class;
  const ItemSpan original = items_[row_class];
  terrain_->policy.list_changes(terrain_->pool.classes[row_class], items_[variant], changes_);
  range = {StepId(steps_.size()), StepId(steps_.size() + changes_.size())};
  for (const ItemChange& change : changes_) {
    const auto side = [&](Item item) { return item == no_item ? 0 : contains(original, item) ? 1 : -1; };
    steps_.push_back(
        {{variant, change,
          side(change.removed) + side(change.also_removed) - side(change.added) - side(change.also_added)}});
  }
  return range;
}

Itemset Variants::items_after(const Step& step) const {
  Itemset items(items_[step.source].begin(), items_[step.source].end());
  step.change.apply_to(items);
  return items;
}

VariantId Variants::target_of(StepId step) {
  KnownStep& known = steps_[step];
  if (known.target == unknown) known.target = find(variants_[known.step.source].row_class, items_after(known.step));
  return known.target;
}

Variants::Run Variants::list_entries(ItemSpan row, Item first, Item second) {
  if (first == no_item && second == no_item) return {0, 0};
  const SubsetTrie& trie = terrain_->ledger.trie;
  trie.keep_partners(row, first, second, run_key_);
  const std::size_t partners = run_key_.size();
  run_key_.insert(run_key_.end(), {first, second});
  const auto [place, is_new] = runs_.try_emplace(run_key_);
  if (!is_new) return place->second;
  const std::size_t begin = entries_.size();
  trie.find_with_either(ItemSpan(run_key_).first(partners), first, second, entries_);
  if (entries_.size() >= unknown) throw input_error("rows hold too many frequent itemsets; raise --min-support");
  return place->second = {std::uint32_t(begin), std::uint32_t(entries_.size() - begin)};
}

void Variants::list_effect(StepId step) {
  KnownStep& known = steps_[step];
  const ItemChange change = known.step.change;
  known.lowered = list_entries(items_[known.step.source], change.removed, change.also_removed);
  known.raised =
      change.added == no_item ? Run{0, 0} : list_entries(items_after(known.step), change.added, change.also_added);
}

const std::vector<std::uint32_t>& Variants::holders_of(ItemSpan items) {
  const auto [place, is_new] = holders_.try_emplace({items.begin(), items.end()});
  std::vector<std::uint32_t>& holders = place->second;
  if (!is_new) return holders;
  const Pool& pool = terrain_->pool;
  if (items.empty()) {
    holders.resize(pool.classes.size());
    std::iota(holders.begin(), holders.end(), 0);
    return holders;
  }
  const Item rarest = std::ranges::min(items, {}, [&](Item item) { return pool.classes_with[item].size(); });
  const std::uint64_t signature = signature_of(items);
  for (const std::uint32_t row_class : pool.classes_with[rarest]) {
    if ((signature & ~variants_[row_class].signature) == 0 && contains_all(items_[row_class], items)) {
      holders.push_back(row_class);
    }
  }
  return holders;
}

}  // namespace ruleveil::priced
