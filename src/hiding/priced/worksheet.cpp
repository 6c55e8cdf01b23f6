#include "hiding/priced/worksheet.hpp"

#include <algorithm>

namespace ruleveil::priced {
namespace {

constexpr Count work_of_step = 60;  // beside one unit for each itemset that it touches

Count edits_between(ItemSpan original, ItemSpan edited) {
  const Count shared = std::ranges::count_if(edited, [&](Item item) { return contains(original, item); });
  return Count(original.size() + edited.size()) - 2 * shared;
}

}  // namespace

Worksheet::Worksheet(const Terrain& ground)
    : terrain(ground), variants(ground), tally(ground.ledger, ground.counts), rows_(ground.pool.classes.counts) {}

void Worksheet::clear_edits() {
  while (!edited_.empty()) {
    const VariantId variant = edited_.back();
    add_rows(variants[variant].row_class, rows_[variant]);
    add_rows(variant, -rows_[variant]);
  }
  journal_.clear();
  edits_ = 0;
}

void Worksheet::load(const Plan* plan) {
  clear_edits();
  const std::size_t most_bytes = (std::size_t{96} << 20) + 16 * terrain.ledger.rules.antecedents.size();
  if (variants.bytes() > most_bytes) variants = Variants(terrain);
  work_ = 0;
  tally.set_counts(plan == nullptr ? terrain.counts : plan->counts);
  if (plan == nullptr) return;
  for (const EditedRows& rows : plan->edited) {
    const VariantId variant = variants.find(rows.row_class, rows.items);
    const ItemSpan original = variants.items_of(rows.row_class);
    add_rows(rows.row_class, -rows.rows);
    add_rows(variant, rows.rows);
    edits_ += rows.rows * edits_between(original, rows.items);
  }
}

Plan Worksheet::plan() const {
  Plan plan{.counts = tally.counts()};
  plan.edited.reserve(edited_.size());
  for (const VariantId variant : edited_) {
    const ItemSpan items = variants.items_of(variant);
    plan.edited.push_back({variants[variant].row_class, {items.begin(), items.end()}, rows_[variant]});
  }
  std::sort(plan.edited.begin(), plan.edited.end());
  return plan;
}

void Worksheet::save(Snapshot& snapshot) const {
  snapshot.edited = edited_;
  snapshot.rows.resize(edited_.size());
  std::ranges::transform(edited_, snapshot.rows.begin(), [&](VariantId variant) { return rows_[variant]; });
  snapshot.counts = tally.counts();
  snapshot.edits = edits_;
}

void Worksheet::restore(const Snapshot& snapshot) {
  clear_edits();
  for (std::size_t place = 0; place < snapshot.edited.size(); ++place) {
    add_rows(variants[snapshot.edited[place]].row_class, -snapshot.rows[place]);
    add_rows(snapshot.edited[place], snapshot.rows[place]);
  }
  tally.set_counts(snapshot.counts);
  edits_ = snapshot.edits;
}

void Worksheet::add_rows(VariantId variant, Count rows) {
  if (variants.is_original(variant)) {
    rows_[variant] += rows;
    return;
  }
  if (variant >= std::min(rows_.size(), places_.size())) {
    rows_.resize(std::max(rows_.size(), variants.size()));
    places_.resize(rows_.size());
  }
  if (rows_[variant] == 0) {
    places_[variant] = std::uint32_t(edited_.size());
    edited_.push_back(variant);
  }
  rows_[variant] += rows;
  if (rows_[variant] == 0) {
    places_[edited_.back()] = places_[variant];
    edited_[places_[variant]] = edited_.back();
    edited_.pop_back();
  }
}

void Worksheet::move_rows(StepId step, Count rows) {
  add_rows(variants.step(step).source, -rows);
  add_rows(variants.target_of(step), rows);
  const Effect effect = variants.effect_of(step);
  tally.shift(effect.lowered, -rows);
  tally.shift(effect.raised, rows);
  edits_ += rows * variants.step(step).edits;
  work_ += work_of_step + effect.size();
}

Count Worksheet::take(StepId step, Count rows) {
  rows = std::min(rows, rows_in(variants.step(step).source));
  if (rows > 0) rows = std::min(rows, tally.room_to_raise(variants.effect_of(step).raised));
  if (rows <= 0) return 0;
  move_rows(step, rows);
  journal_.push_back({step, rows});
  return rows;
}

void Worksheet::roll_back(std::size_t mark) {
  for (; journal_.size() > mark; journal_.pop_back()) move_rows(journal_.back().step, -journal_.back().rows);
}

Quote Worksheet::quote(StepId step) {
  const Effect effect = variants.effect_of(step);
  work_ += work_of_step + effect.size();
  Quote quote = tally.quote(effect.lowered, effect.raised);
  quote.price += edit_price * variants.step(step).edits;
  return quote;
}

}  // namespace ruleveil::priced
