#pragma once

#include "ruleveil/partition.hpp"
#include "selection/candidates.hpp"
#include "selection/subset_search.hpp"

namespace ruleveil::selection {

inline constexpr Count most_proposed_rules = 500;

struct ProposedRule {
  static constexpr std::size_t most_listed = 10;

  Rule rule;
  RuleCounts counts;
  Candidate scores;
  Itemset cohesive;
  // The rules that were not proposed, and whose rows overlap this one's by more than 0.9. Hiding it may leave them.
  Count near_duplicates = 0;
  std::vector<Rule> shortest_duplicates = {};
};

struct Proposal {
  Candidates candidates;
  double value = 0;                      // F
  std::vector<ProposedRule> rules = {};  // the most cohesive first
};

// The value of any choice among the candidates. A pair's penalty is the weighted Jaccard overlap of its rows.
SubsetValue value_of_choices(const Communicator& ranks, const Partition& rows, const ItemsetTable& frequent,
                             std::span<const Candidate> candidates, double overlap_weight);

// Proposes rules that are cohesive and about different rows, favouring the cheaper to hide; none if no rule is
// eligible. Both calls are collective, with one answer on any number of ranks and threads.
Proposal propose_rules(const Communicator& ranks, const Partition& rows, const ItemsetIndex& frequent,
                       const SelectionRequest& request);

}  // namespace ruleveil::selection
