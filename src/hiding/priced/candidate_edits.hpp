#pragma once

#include "hiding/priced/plan_state.hpp"

namespace ruleveil::priced {

struct Candidate {
  StepId step = 0;
  Quote quote;  // its price includes that of the edit itself
};

// How many classes a sample takes, and then as many more as it needs to have so many rows.
struct Breadth {
  static constexpr Count everything = std::numeric_limits<Count>::max();

  Count classes = 0;
  Count rows = 0;
};

// Collects steps that would move some itemset's count, at the current prices, and hands them out the best first.
// Pricing every row for every move would be slow, so it samples.
class CandidateEdits {
 public:
  CandidateEdits(PlanState& state, Random& random) : state_(state), random_(random) {}

  std::vector<Candidate> candidates;

  void clear();
  // Gives the candidates that were added since the last call their quotes. That is quicker for many at once.
  void quote();

  // Adds a step, unless it is there already or has no rows.
  void add(StepId step);
  // Steps that take one of `victims` from a variant, if it holds the itemset, and from a sample of those that do.
  void add_lowering(VariantId variant, Entry entry, ItemSpan victims);
  void sample_lowering(Entry entry, ItemSpan victims, Breadth breadth);
  // Steps that complete an itemset in rows that lack some of it and some of `avoided`, if that has items.
  void sample_completing(Entry entry, ItemSpan avoided, Breadth breadth);
  // Steps that give an item of an itemset back to a row that held all of it.
  void sample_restoring(Entry entry, Breadth breadth);
  // Steps that take an inserted item of an itemset from a row that holds all of it.
  void sample_withdrawing(Entry entry, Breadth breadth);
  void sample_undoing_anything(Breadth breadth);

  // Visits the edited variants of the classes that hold an itemset, until `visit` returns false.
  void visit_edited_holders(Entry entry, const std::function<bool(VariantId)>& visit);

  // Orders the candidates by `rank(candidate)`, shaken by `noise` times the typical rank. The useless are left out.
  static constexpr double useless = std::numeric_limits<double>::infinity();
  template <class Rank>
  void rank_by(double noise, const Rank& rank) {
    quote();
    queue_.clear();
    for (std::uint32_t place = 0; place < candidates.size(); ++place) {
      if (const double value = rank(candidates[place]); value != useless) queue_.emplace_back(-float(value), place);
    }
    shake_and_queue(noise);
  }
  // The best of those that are left.
  std::optional<StepId> next();

 private:
  void shake_and_queue(double noise);
  void add_with_rows(StepId step);
  void add_taking(VariantId variant, ItemSpan victims);
  void add_giving(VariantId variant, ItemSpan itemset);
  template <class Wanted>
  void add_undoing(VariantId variant, const Wanted& is_wanted);
  bool wants_more(Breadth& breadth) const { return --breadth.classes > 0 || rows_added_ < breadth.rows; }

  PlanState& state_;
  Random& random_;
  std::vector<bool> is_added_;  // by step
  std::size_t quoted_ = 0;
  Count rows_added_ = 0;
  std::vector<std::pair<float, std::uint32_t>> queue_;  // a heap of negated ranks and places
  Itemset missing_;
};

}  // namespace ruleveil::priced
