#pragma once

#include "hiding/priced/objective.hpp"
#include "hiding/priced/step_graph.hpp"

namespace ruleveil::priced {

// What lets a search remember the effects of edits. Its answer does not depend on this, only its time.
struct SearchMemory {
  std::size_t bytes_of_thread = 0;
  RemovalTable removals;
};

// The plan that one thread is working on: how many rows are in each variant, and what follows from that. It also
// keeps the bill of work, which depends only on what was asked of it since the last load.
class PlanState {
 public:
  // The graph forgets what it has worked out whenever it has outgrown its memory. That costs only time.
  PlanState(const SearchSpace& search_space, const SearchMemory& memory);

  // Starts from a plan. It costs little if that is like the last one.
  void load(const Plan& plan, double score_smoothing);
  Plan plan() const;

  Count rows_in(VariantId variant) const { return variant < rows_.size() ? rows_[variant] : 0; }
  // The edited variants that have rows: all of them, or those of one class.
  const std::vector<VariantId>& edited() const { return edited_.members(); }
  template <class Visit>
  void for_each_edited(std::uint32_t row_class, const Visit& visit) const {
    for (VariantId variant = next_[row_class]; variant != none; variant = next_[variant]) visit(variant);
  }
  void prefetch(std::span<const std::uint32_t> classes) const {
    for (const std::uint32_t row_class : classes) {
      __builtin_prefetch(&rows_[row_class]);
      __builtin_prefetch(&next_[row_class]);
    }
    graph.prefetch_edits_of(classes);
  }
  Count edits() const { return edits_; }

  // Takes the step in up to `rows` rows, and says in how many it could.
  Count take(StepId step, Count rows);
  std::size_t mark() const { return journal_.size(); }
  void roll_back(std::size_t mark);
  // What has happened since the mark, as a plan whose counts are changes.
  Plan changes_since(std::size_t mark) const;

  Quote quote(StepId step);

  void charge(Count work) { work_ += work; }
  Count work() const { return work_ + objective.work(); }

  const SearchSpace& space;
  StepGraph graph;
  Objective objective;
  double edit_price = 0;  // added to every quote

 private:
  static constexpr VariantId none = std::numeric_limits<VariantId>::max();
  struct Taken {
    StepId step;
    VariantId target;
    Count rows;
  };
  void limit_memory();
  void clear_rows();
  void add_rows(VariantId variant, Count rows);
  void shift_counts(StepId step, Count rows);
  void move_rows(StepId step, VariantId target, Count rows);

  SearchMemory memory_;
  Count work_of_two_entries_;    // in a quote
  std::vector<Count> rows_;      // by variant
  std::vector<VariantId> next_;  // by variant: a chain from each class through its edited variants that have rows
  IndexSet edited_;
  std::vector<Taken> journal_;
  Count edits_ = 0;
  Count work_ = 0;
};

}  // namespace ruleveil::priced
