#pragma once

#include "core/itemset_table.hpp"
#include "mining/limits.hpp"
#include "records/response.hpp"

namespace ruleveil::records {

struct Estimate {
  double count = 0;  // unbiased, so it may be negative or exceed a subset's
  double standard_error = 0;
};

// What a recipient can learn of the true counts from a randomised release, which must outlive this.
class Estimator {
 public:
  // Collective.
  Estimator(Communicator ranks, const Database& release, Fraction keep);
  Estimator(const Estimator&) = delete;
  Estimator& operator=(const Estimator&) = delete;

  // The itemsets whose estimate reaches `min_count`, as do those of all their subsets. A count is rounded, and cut
  // down to that of its rarest subset, so that no confidence exceeds 1. Collective.
  ItemsetTable mine(Count min_count, const MiningLimits& limits);
  // For an itemset that `mine` has found. Threads may call it.
  Estimate estimate_of(ItemSpan itemset) const;

 private:
  Estimate estimate_given(ItemSpan itemset, Count observed) const;
  bool is_possible(ItemSpan itemset) const;
  std::vector<Count> estimate_level(const std::vector<Itemset>& candidates, Count min_count);

  Communicator ranks_;
  const Database& release_;
  ResponseModel model_;
  ItemsetTable observed_;  // the itemsets found so far, with their counts in the release
  std::optional<ItemsetIndex> index_;
  std::vector<Count> shown_;  // and with the counts that `mine` gives them
};

}  // namespace ruleveil::records
