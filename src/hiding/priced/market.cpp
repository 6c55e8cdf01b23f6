#include "hiding/priced/market.hpp"

#include <algorithm>
#include <cmath>

namespace ruleveil::priced {
namespace {

constexpr Count work_of_glance = 3;
constexpr Count work_of_variant = 60;

// Visits a list from a random place, round its end, while `visit` says to go on. Returns the share visited.
template <class Visit>
double visit_from_anywhere(const std::vector<std::uint32_t>& list, Random& random, const Visit& visit) {
  std::size_t place = random.below(list.size());
  for (std::size_t visited = 0; visited < list.size(); ++visited) {
    if (!visit(list[place])) return double(visited) / double(list.size());
    if (++place == list.size()) place = 0;
  }
  return 1;
}

}  // namespace

void Market::clear() {
  offers.clear();
  rows_offered_ = 0;
  ++round_;
}

void Market::add(StepId step) {
  if (step >= offered_in_.size()) offered_in_.resize(2 * sheet_.variants.step_count());
  if (offered_in_[step] == round_ || sheet_.rows_in(sheet_.variants.step(step).source) == 0) return;
  offered_in_[step] = round_;
  offers.push_back({step, sheet_.quote(step)});
}

void Market::add_lowering(VariantId variant, ItemSpan itemset, ItemSpan victims) {
  Variants& variants = sheet_.variants;
  if (sheet_.rows_in(variant) == 0 || !contains_all(variants.items_of(variant), itemset)) return;
  sheet_.charge(work_of_variant);
  const std::size_t before = offers.size();
  const auto steps = variants.steps_from(variant);
  for (StepId step = steps.begin; step < steps.end; ++step) {
    if (std::ranges::find(victims, variants.step(step).change.removed) != victims.end()) add(step);
  }
  if (offers.size() > before) rows_offered_ += sheet_.rows_in(variant);
}

void Market::sample_lowering(ItemSpan itemset, ItemSpan victims, Count breadth, Count rows) {
  const double share = visit_from_anywhere(sheet_.variants.holders_of(itemset), random_, [&](VariantId variant) {
    add_lowering(variant, itemset, victims);
    return --breadth > 0 || rows_offered_ < rows;
  });
  const std::uint64_t signature = signature_of(itemset);
  auto left = Count(std::ceil(share * double(sheet_.edited().size())));
  sheet_.charge(work_of_glance * left);
  visit_from_anywhere(sheet_.edited(), random_, [&](VariantId variant) {
    if ((signature & ~sheet_.variants[variant].signature) == 0) add_lowering(variant, itemset, victims);
    return --left > 0;
  });
}

void Market::sample_inserting(ItemSpan itemset, Item item, Count breadth) {
  Variants& variants = sheet_.variants;
  const Itemset rest = without(itemset, {&item, 1});
  visit_from_anywhere(variants.holders_of(rest), random_, [&](VariantId variant) {
    sheet_.charge(work_of_variant);
    if (contains(variants.items_of(variant), item)) return true;
    const auto steps = variants.steps_from(variant);
    for (StepId step = steps.begin; step < steps.end; ++step) {
      if (variants.step(step).change.added == item) add(step);
    }
    return --breadth > 0;
  });
}

void Market::sample_undoing(ItemSpan itemset, Count breadth) {
  Variants& variants = sheet_.variants;
  const std::uint64_t signature = signature_of(itemset);
  visit_from_anywhere(sheet_.edited(), random_, [&](VariantId variant) {
    sheet_.charge(work_of_glance);
    if ((signature & ~variants[variant].original_signature) != 0) return true;
    sheet_.charge(work_of_variant);
    if (!contains_all(variants.items_of(variants[variant].row_class), itemset)) return true;
    const auto steps = variants.steps_from(variant);
    for (StepId step = steps.begin; step < steps.end; ++step) {
      const Step& what = variants.step(step);
      if (what.edits < 0 && (itemset.empty() || contains(itemset, what.change.added))) add(step);
    }
    return --breadth > 0;
  });
}

void Market::shake_and_sort(double noise) {
  std::erase_if(offers, [](const Offer& offer) { return offer.rank == useless; });
  double total = 0;
  for (const Offer& offer : offers) total += std::abs(offer.rank);
  const double spread = noise * total / double(std::max<std::size_t>(1, offers.size()));
  for (Offer& offer : offers) offer.rank += spread * (random_.uniform() - 0.5);
  std::ranges::stable_sort(offers, {}, &Offer::rank);
  sheet_.charge(10 * Count(offers.size() * std::bit_width(offers.size())));
}

}  // namespace ruleveil::priced
