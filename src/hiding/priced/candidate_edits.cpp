#include "hiding/priced/candidate_edits.hpp"

#include <algorithm>
#include <cmath>

namespace ruleveil::priced {
namespace {

// In the units of a search's budget.
constexpr Count work_of_glance = 5;
constexpr Count work_of_variant = 50;
constexpr Count work_of_insertion = 400;
constexpr Count work_of_queueing = 12;
constexpr Count work_of_next = 40;

constexpr Count glances_of_class = 8;  // bounds a scan for variants that are rare
constexpr std::size_t classes_of_prefetch = 24;

// Visits the numbers below `size` from a random one, round the end, while `visit` says to go on.
template <class Visit>
void visit_from_anywhere(std::size_t size, Random& random, const Visit& visit) {
  std::size_t place = random.below(size);
  for (std::size_t visited = 0; visited < size && visit(place); ++visited) {
    if (++place == size) place = 0;
  }
}

bool is_among(Item item, ItemSpan items) { return std::ranges::find(items, item) != items.end(); }

Count glances_for(Breadth breadth) {
  return breadth.classes == Breadth::everything ? breadth.classes : glances_of_class * (breadth.classes + breadth.rows);
}

}  // namespace

void CandidateEdits::clear() {
  for (const Candidate& candidate : candidates) is_added_[candidate.step] = false;
  candidates.clear();
  quoted_ = 0;
  rows_added_ = 0;
}

void CandidateEdits::quote() {
  for (const Candidate& candidate : std::span(candidates).subspan(quoted_))
    state_.graph.prefetch_effect_of(candidate.step);
  for (; quoted_ < candidates.size(); ++quoted_) candidates[quoted_].quote = state_.quote(candidates[quoted_].step);
}

void CandidateEdits::add(StepId step) {
  if (state_.rows_in(state_.graph.source_of(step)) > 0) add_with_rows(step);
}

void CandidateEdits::add_with_rows(StepId step) {
  if (step >= is_added_.size()) is_added_.resize(state_.graph.step_count() + state_.graph.step_count() / 8);
  if (is_added_[step]) return;
  is_added_[step] = true;
  state_.graph.prefetch_step(step);
  candidates.push_back({step});
}

void CandidateEdits::add_taking(VariantId variant, ItemSpan victims) {
  state_.charge(work_of_variant);
  const std::size_t before = candidates.size();
  state_.graph.for_each_step(
      variant, [&](Item removed, Item) { return is_among(removed, victims); },
      [&](StepId step) { add_with_rows(step); });
  if (candidates.size() > before) rows_added_ += state_.rows_in(variant);
}

void CandidateEdits::add_lowering(VariantId variant, Entry entry, ItemSpan victims) {
  const ItemSpan itemset = state_.space.ledger[entry];
  state_.charge(work_of_glance);
  if (state_.rows_in(variant) > 0 && state_.graph.holds(variant, itemset, signature_of(itemset)))
    add_taking(variant, victims);
}

void CandidateEdits::sample_lowering(Entry entry, ItemSpan victims, Breadth breadth) {
  const StepGraph& graph = state_.graph;
  const ItemSpan itemset = state_.space.ledger[entry];
  const std::uint64_t signature = signature_of(itemset);
  Count glances = state_.space.policy.editable.insertable.empty() ? 0 : glances_for(breadth);
  const auto holders = state_.graph.holders_of(entry);
  std::size_t visited = 0;
  visit_from_anywhere(holders.size(), random_, [&](std::size_t place) {
    if (visited++ % classes_of_prefetch == 0)
      state_.prefetch(holders.subspan(place, std::min(classes_of_prefetch, holders.size() - place)));
    const std::size_t before = candidates.size();
    if (state_.rows_in(holders[place]) > 0) add_taking(holders[place], victims);
    state_.for_each_edited(holders[place], [&](VariantId variant) {
      state_.charge(2 * work_of_glance);
      if (graph.holds(variant, itemset, signature)) add_taking(variant, victims);
    });
    return candidates.size() == before || wants_more(breadth);
  });
  // Other rows may have come to hold it.
  visit_from_anywhere(glances > 0 ? state_.edited().size() : 0, random_, [&](std::size_t place) {
    const VariantId variant = state_.edited()[place];
    state_.charge(work_of_glance);
    if (graph.holds(variant, itemset, signature) && !graph.holds(graph.class_of(variant), itemset, signature)) {
      add_taking(variant, victims);
    }
    return --glances > 0;
  });
}

// Plain items are inserted all at once, since a part of them would make no progress. Cells are replaced one by one.
void CandidateEdits::add_giving(VariantId variant, ItemSpan itemset) {
  StepGraph& graph = state_.graph;
  state_.charge(work_of_variant);
  missing_.clear();
  std::ranges::set_difference(itemset, graph.items_of(variant), std::back_inserter(missing_));
  if (missing_.empty() || state_.rows_in(variant) == 0) return;
  const std::size_t before = candidates.size();
  if (contains_all(state_.space.policy.editable.inserted, missing_)) {
    state_.charge(work_of_insertion);
    if (state_.space.policy.keys.may_gain(state_.space.pool.classes[graph.class_of(variant)], missing_))
      add(graph.step_adding(variant, missing_));
  } else if (missing_.size() == 1) {
    graph.for_each_step(
        variant, [&](Item, Item added) { return added == missing_.front(); },
        [&](StepId step) { add_with_rows(step); });
  }
  if (candidates.size() > before) rows_added_ += state_.rows_in(variant);
}

void CandidateEdits::sample_completing(Entry entry, ItemSpan avoided, Breadth breadth) {
  const EditableItems& editable = state_.space.policy.editable;
  const ItemSpan itemset = state_.space.ledger[entry];
  const std::uint64_t signature = signature_of(avoided);
  const auto sample = [&](std::size_t size, const auto& class_at) {
    Breadth share{1 + (breadth.classes - 1) / (std::ssize(itemset) + 1),
                  rows_added_ + breadth.rows / (std::ssize(itemset) + 1)};
    Count glances = breadth.classes == Breadth::everything ? breadth.classes : glances_for(share);
    const auto consider = [&](VariantId variant) {
      if (avoided.empty() || !state_.graph.holds(variant, avoided, signature)) add_giving(variant, itemset);
    };
    visit_from_anywhere(size, random_, [&](std::size_t place) {
      const std::size_t before = candidates.size();
      state_.charge(2 * work_of_glance);
      consider(class_at(place));
      state_.for_each_edited(class_at(place), consider);
      return --glances > 0 && (candidates.size() == before || wants_more(share));
    });
  };
  bool takes_any_row = contains_all(editable.inserted, itemset);
  for (const Item item : itemset) {
    if (!contains(editable.insertable, item)) continue;
    takes_any_row = takes_any_row || itemset.size() == 1;
    if (itemset.size() == 1) break;
    const auto holders = state_.graph.holders_of(entry, item);
    sample(holders.size(), [&](std::size_t place) { return holders[place]; });
  }
  if (takes_any_row) sample(state_.space.pool.classes.size(), [](std::size_t place) { return std::uint32_t(place); });
}

template <class Wanted>
void CandidateEdits::add_undoing(VariantId variant, const Wanted& is_wanted) {
  state_.charge(work_of_variant);
  const std::size_t before = candidates.size();
  const auto steps = state_.graph.undoing_steps(variant);
  for (StepId step = steps.begin; step < steps.end; ++step) {
    if (is_wanted(state_.graph.change_of(step))) add_with_rows(step);
  }
  if (candidates.size() > before) rows_added_ += state_.rows_in(variant);
}

void CandidateEdits::visit_edited_holders(Entry entry, const std::function<bool(VariantId)>& visit) {
  const auto holders = state_.graph.holders_of(entry);
  const std::vector<VariantId>& edited = state_.edited();
  bool goes_on = true;
  if (holders.size() < 3 * edited.size()) {
    visit_from_anywhere(holders.size(), random_, [&](std::size_t place) {
      state_.charge(work_of_glance);
      state_.for_each_edited(holders[place], [&](VariantId variant) { goes_on = goes_on && visit(variant); });
      return goes_on;
    });
    return;
  }
  const ItemSpan itemset = state_.space.ledger[entry];
  const std::uint64_t signature = signature_of(itemset);
  visit_from_anywhere(edited.size(), random_, [&](std::size_t place) {
    state_.charge(3 * work_of_glance);
    return !state_.graph.holds(state_.graph.class_of(edited[place]), itemset, signature) || visit(edited[place]);
  });
}

void CandidateEdits::sample_restoring(Entry entry, Breadth breadth) {
  const ItemSpan itemset = state_.space.ledger[entry];
  visit_edited_holders(entry, [&](VariantId variant) {
    add_undoing(variant, [&](const ItemChange& change) { return is_among(change.added, itemset); });
    return wants_more(breadth);
  });
}

void CandidateEdits::sample_withdrawing(Entry entry, Breadth breadth) {
  const StepGraph& graph = state_.graph;
  const ItemSpan itemset = state_.space.ledger[entry];
  const std::uint64_t signature = signature_of(itemset);
  Count glances = glances_for(breadth);
  visit_from_anywhere(
      state_.space.policy.editable.insertable.empty() ? 0 : state_.edited().size(), random_, [&](std::size_t place) {
        const VariantId variant = state_.edited()[place];
        state_.charge(work_of_glance);
        if (!graph.holds(variant, itemset, signature) || graph.holds(graph.class_of(variant), itemset, signature))
          return --glances > 0;
        const ItemSpan changed = graph.key_of(variant).subspan(1);
        if (std::ranges::all_of(changed, [&](Item item) { return contains(itemset, item); })) {
          add(state_.graph.step_between(variant, graph.class_of(variant)));
          rows_added_ += state_.rows_in(variant);
        } else {
          add_undoing(variant, [&](const ItemChange& change) { return is_among(change.removed, itemset); });
        }
        return wants_more(breadth);
      });
}

void CandidateEdits::sample_undoing_anything(Breadth breadth) {
  visit_from_anywhere(state_.edited().size(), random_, [&](std::size_t place) {
    add_undoing(state_.edited()[place], [](const ItemChange&) { return true; });
    return wants_more(breadth);
  });
}

void CandidateEdits::shake_and_queue(double noise) {
  double total = 0;
  for (const auto& entry : queue_) total += std::abs(entry.first);
  const double spread = noise * total / double(std::max<std::size_t>(1, queue_.size()));
  for (auto& entry : queue_) entry.first += float(spread * (random_.uniform() - 0.5));
  std::ranges::make_heap(queue_);
  state_.charge(work_of_queueing * std::ssize(candidates));
}

std::optional<StepId> CandidateEdits::next() {
  if (queue_.empty()) return std::nullopt;
  std::ranges::pop_heap(queue_);
  const StepId step = candidates[queue_.back().second].step;
  queue_.pop_back();
  state_.charge(work_of_next);
  return step;
}

}  // namespace ruleveil::priced
