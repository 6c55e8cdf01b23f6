#pragma once

#include "hiding/priced/tally.hpp"
#include "hiding/priced/variants.hpp"

namespace ruleveil::priced {

// The plan that one thread is working on: how many rows are in each variant, and the counts that follow. It also
// keeps the bill of work, which depends only on what was asked of it.
class Worksheet {
 public:
  explicit Worksheet(const Terrain& ground);

  // Starts afresh, from a plan or from the unedited pool.
  void load(const Plan* plan);
  Plan plan() const;

  // A quick copy of the plan, good until the next load.
  struct Snapshot {
    std::vector<VariantId> edited;
    std::vector<Count> rows;
    std::vector<Count> counts;
    Count edits = 0;
  };
  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

  Count rows_in(VariantId variant) const { return variant < rows_.size() ? rows_[variant] : 0; }
  const std::vector<VariantId>& edited() const { return edited_; }
  Count edits() const { return edits_; }

  // Takes the step in up to `rows` rows, and says in how many it could.
  Count take(StepId step, Count rows);
  std::size_t mark() const { return journal_.size(); }
  void roll_back(std::size_t mark);
  void forget_journal() { journal_.clear(); }

  Quote quote(StepId step);

  void charge(Count work) { work_ += work; }
  Count work() const { return work_ + tally.work(); }

  const Terrain& terrain;
  Variants variants;
  Tally tally;
  double edit_price = 0;  // added to every quote

 private:
  struct Taken {
    StepId step;
    Count rows;
  };
  void clear_edits();
  void add_rows(VariantId variant, Count rows);
  void move_rows(StepId step, Count rows);

  std::vector<Count> rows_;            // by variant
  std::vector<VariantId> edited_;      // the edited variants that have rows
  std::vector<std::uint32_t> places_;  // by variant: its place in edited_
  std::vector<Taken> journal_;
  Count edits_ = 0;
  Count work_ = 0;
};

}  // namespace ruleveil::priced
