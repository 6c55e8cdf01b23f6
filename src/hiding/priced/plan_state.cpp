#include "hiding/priced/plan_state.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace ruleveil::priced {
namespace {

// In the units of a search's budget, beside what the itemsets cost.
constexpr Count work_of_quote = 30;
constexpr Count work_of_step = 60;

// In a large space most effects are quoted once, and listing one takes far longer than adding up its prices.
Count work_of_two_entries(const SearchSpace& space) {
  constexpr double remembered_entries = 5e6;
  constexpr Count work_of_listing = 8;
  return space.ledger.itemsets_of_row * double(space.pool.classes.size()) > remembered_entries ? work_of_listing : 1;
}

}  // namespace

PlanState::PlanState(const SearchSpace& search_space, const SearchMemory& memory)
    : space(search_space),
      graph(space, memory.removals),
      objective(space.ledger, space.settings, space.counts),
      memory_(memory),
      work_of_two_entries_(work_of_two_entries(space)),
      rows_(space.pool.classes.counts),
      next_(rows_.size(), none),
      edited_(rows_.size()) {}

void PlanState::clear_rows() {
  for (const VariantId variant : edited()) {
    rows_[graph.class_of(variant)] += std::exchange(rows_[variant], 0);
    next_[graph.class_of(variant)] = none;
  }
  edited_.clear();
  journal_.clear();
  edits_ = 0;
}

void PlanState::load(const Plan& plan, double score_smoothing) {
  if (graph.bytes() > memory_.bytes_of_thread) {
    clear_rows();
    graph = StepGraph(space, memory_.removals);
    objective = Objective(space.ledger, space.settings, space.counts);
  }
  const std::vector<VariantId> variants = graph.variants_of(plan);
  // The counts move only by the difference between the two plans.
  std::vector<bool> stays(graph.size());
  for (Count place = 0; place < plan.size(); ++place) {
    stays[variants[place]] = true;
    const Count change = plan.counts[place] - rows_in(variants[place]);
    if (change != 0) shift_counts(graph.step_from_class(variants[place]), change);
    limit_memory();
  }
  for (const VariantId variant : edited()) {
    if (!stays[variant]) shift_counts(graph.step_from_class(variant), -rows_[variant]);
    limit_memory();
  }
  clear_rows();
  for (Count place = 0; place < plan.size(); ++place) {
    add_rows(plan[place].front(), -plan.counts[place]);
    add_rows(variants[place], plan.counts[place]);
    edits_ += plan.counts[place] * (std::ssize(plan[place]) - 1);
  }
  objective.restart(score_smoothing);
  work_ = 2 * work_of_step * plan.size();
}

void PlanState::limit_memory() {
  if (graph.bytes() <= memory_.bytes_of_thread || graph.bytes_of_effects() < memory_.bytes_of_thread / 4) return;
  objective.copy_shifted_entries();
  graph.forget_effects();
}

Plan PlanState::plan() const {
  Plan plan;
  for (const VariantId variant : edited()) plan.append(graph.key_of(variant), rows_[variant]);
  return plan;
}

Plan PlanState::changes_since(std::size_t mark) const {
  KeyTable changes;
  const auto add = [&](VariantId variant, Count rows) {
    if (graph.is_original(variant)) return;
    const std::uint32_t place = changes.insert(graph.key_of(variant));
    changes.table.counts[place] += rows;
  };
  for (const Taken& taken : std::span(journal_).subspan(mark)) {
    add(graph.source_of(taken.step), -taken.rows);
    add(taken.target, taken.rows);
  }
  Plan net;
  for (Count place = 0; place < changes.table.size(); ++place) {
    if (changes.table.counts[place] != 0) net.append(changes.table[place], changes.table.counts[place]);
  }
  return net;
}

void PlanState::add_rows(VariantId variant, Count rows) {
  if (variant >= rows_.size()) {
    rows_.resize(graph.size() + graph.size() / 8);
    next_.resize(rows_.size());
    edited_.widen(rows_.size());
  }
  const bool had_rows = rows_[variant] > 0;
  rows_[variant] += rows;
  assert(rows != 0 && rows_[variant] >= 0);
  if (graph.is_original(variant) || had_rows == (rows_[variant] > 0)) return;
  VariantId* link = &next_[graph.class_of(variant)];
  if (had_rows) {
    while (*link != variant) link = &next_[*link];
    *link = next_[variant];
    edited_.erase(variant);
  } else {
    next_[variant] = std::exchange(*link, variant);
    edited_.insert(variant);
  }
}

void PlanState::shift_counts(StepId step, Count rows) {
  const Effect effect = graph.effect_of(step);
  objective.shift(effect.lowered, -rows);
  objective.shift(effect.raised, rows);
  work_ += work_of_step + effect.size();
}

void PlanState::move_rows(StepId step, VariantId target, Count rows) {
  add_rows(graph.source_of(step), -rows);
  add_rows(target, rows);
  shift_counts(step, rows);
  edits_ += rows * graph.edits_of(step);
}

Count PlanState::take(StepId step, Count rows) {
  limit_memory();
  rows = std::min(rows, rows_in(graph.source_of(step)));
  if (rows > 0) rows = std::min(rows, objective.room_to_raise(graph.effect_of(step).raised));
  if (rows <= 0) return 0;
  const VariantId target = graph.target_of(step);
  move_rows(step, target, rows);
  journal_.push_back({step, target, rows});
  return rows;
}

void PlanState::roll_back(std::size_t mark) {
  for (; journal_.size() > mark; journal_.pop_back()) {
    limit_memory();
    move_rows(journal_.back().step, journal_.back().target, -journal_.back().rows);
  }
}

Quote PlanState::quote(StepId step) {
  if (!graph.knows_effect_of(step)) limit_memory();
  const Effect effect = graph.effect_of(step);
  work_ += work_of_quote + work_of_two_entries_ * effect.size() / 2;
  Quote quote = objective.quote(effect.lowered, effect.raised);
  quote.price += edit_price * double(graph.edits_of(step));
  return quote;
}

}  // namespace ruleveil::priced
