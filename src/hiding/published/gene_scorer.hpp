#pragma once

#include "hiding/published/gene_counter.hpp"
#include "parallel/runtime.hpp"

namespace ruleveil {

// The places of the five published objectives. The last two are the numerators of the published ratios.
namespace objective {
enum : std::size_t { visible, lost, distance, ghost, rows_changed, count };
}

// Scores cuckoos exactly, without mining again. Thresholds are global and fitness does not add up over rows, so ranks
// reduce counts, and only then judge them. Both calls are collective.
class GeneScorer {
 public:
  GeneScorer(Runtime& runtime, const HidingProblem& problem, const GenePool& pool);

  std::vector<Objectives> score(std::span<const BitString> cuckoos) const;

 private:
  // A rule that is no secret, and that an edit can touch. It points into `fixed_`.
  struct Split {
    std::int32_t whole = 0;
    std::int32_t antecedent = 0;
    bool held = false;
  };

  std::vector<Itemset> track(const ItemsetIndex& frequent);
  std::vector<std::int32_t> reduced_counts(std::span<const BitString> cuckoos) const;
  void judge(std::span<const std::int32_t> counts, std::span<Count> objectives) const;

  Communicator ranks_;
  const HidingProblem& problem_;
  const GenePool& pool_;
  // Counts over the rows that no edit changes. First come each secret's whole and antecedent, then the other itemsets
  // that hold a gene's item, and then, from `tracked_` on, antecedents that hold none.
  std::vector<Count> fixed_;
  Count tracked_ = 0;
  std::vector<Split> splits_;
  std::optional<GeneCounter> counter_;
};

}  // namespace ruleveil
