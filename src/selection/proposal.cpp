#include "selection/proposal.hpp"

#include <algorithm>
#include <set>

#include "mining/counting.hpp"
#include "mining/rules.hpp"

namespace ruleveil::selection {
namespace {

// The Jaccard overlap of two sets of rows.
Fraction overlap(Count first, Count second, Count both) { return {both, first + second - both}; }

bool is_near(Fraction share) { return 10 * share.numerator > 9 * share.denominator; }

// The itemsets whose rows are nearly those of `whole`, the shortest first.
std::vector<Count> near_itemsets(const Communicator& ranks, const Partition& rows, const ItemsetIndex& frequent,
                                 Count whole, const SelectionRequest& request) {
  const ItemsetTable& table = frequent.table();
  const auto near_with = [&](Count other, Count both) {
    return is_near(overlap(table.counts[whole], table.counts[other], both));
  };
  std::vector<Count> near;
  std::vector<Count> unsure;  // their unions with `whole` are not in the table, but might be common enough
  std::vector<Itemset> unions;
  for (Count other = 0; other < table.size(); ++other) {
    if (table[other].size() < 2 || !near_with(other, std::min(table.counts[whole], table.counts[other]))) continue;
    Itemset both = united(table[whole], table[other]);
    const Count known = frequent.count_of(both);
    if (near_with(other, known)) near.push_back(other);
    const bool too_long = std::ssize(both) > request.limits.max_length;
    if (known > 0 || !(too_long || near_with(other, request.thresholds.min_count - 1))) continue;
    unsure.push_back(other);
    unions.push_back(std::move(both));
  }
  const std::vector<Count> counts = count_itemsets(ranks, rows, unions);
  for (std::size_t index = 0; index < unsure.size(); ++index) {
    if (near_with(unsure[index], counts[index])) near.push_back(unsure[index]);
  }
  std::ranges::sort(near, {}, [&](Count itemset) { return std::pair(table[itemset].size(), itemset); });
  return near;
}

ProposedRule described(const Candidate& candidate, const ItemsetIndex& frequent, Count threshold) {
  const ItemsetTable& table = frequent.table();
  const ItemSpan antecedent = table[candidate.antecedent];
  ProposedRule proposed{{{antecedent.begin(), antecedent.end()}, without(table[candidate.whole], antecedent)},
                        {table.counts[candidate.whole], table.counts[candidate.antecedent]},
                        candidate,
                        {}};
  for (const Item item : table[candidate.whole]) {
    if (relative_frequency(frequent, candidate.whole, item).floor_of(100) >= threshold)
      proposed.cohesive.push_back(item);
  }
  return proposed;
}

void list_near_duplicates(const Communicator& ranks, const Partition& rows, const ItemsetIndex& frequent,
                          const SelectionRequest& request, std::vector<ProposedRule>& proposed) {
  std::set<std::array<Count, 2>> taken;
  for (const ProposedRule& rule : proposed) taken.insert({rule.scores.whole, rule.scores.antecedent});
  for (ProposedRule& rule : proposed) {
    const std::function<void(const RuleView&)> note = [&](const RuleView& other) {
      if (taken.contains({other.whole_index, other.antecedent_index})) return;
      ++rule.near_duplicates;
      if (rule.shortest_duplicates.size() < ProposedRule::most_listed) rule.shortest_duplicates.push_back(other.rule());
    };
    for (const Count itemset : near_itemsets(ranks, rows, frequent, rule.scores.whole, request)) {
      for_each_rule(frequent, itemset, itemset + 1, request.thresholds, request.limits, note);
    }
  }
}

}  // namespace

SubsetValue value_of_choices(const Communicator& ranks, const Partition& rows, const ItemsetTable& frequent,
                             std::span<const Candidate> candidates, double overlap_weight) {
  SubsetValue value;
  std::vector<Count> wholes;
  std::vector<Count> whole_of;  // each candidate's place in `wholes`
  std::vector<Itemset> unions;  // the lower triangle of a matrix over `wholes`
  for (const Candidate& candidate : candidates) {
    if (wholes.empty() || wholes.back() != candidate.whole) {
      wholes.push_back(candidate.whole);
      for (const Count other : wholes) unions.push_back(united(frequent[candidate.whole], frequent[other]));
    }
    whole_of.push_back(std::ssize(wholes) - 1);
    value.merits.push_back(candidate.merit);
  }
  const std::vector<Count> counts = count_itemsets(ranks, rows, unions);
  for (const Count first : whole_of) {
    std::vector<double>& penalties = value.penalties.emplace_back();
    for (const Count second : whole_of) {
      const Count later = std::max(first, second);
      const Count both = counts[later * (later + 1) / 2 + std::min(first, second)];
      penalties.push_back(overlap_weight *
                          overlap(frequent.counts[wholes[first]], frequent.counts[wholes[second]], both).value());
    }
  }
  return value;
}

Proposal propose_rules(const Communicator& ranks, const Partition& rows, const ItemsetIndex& frequent,
                       const SelectionRequest& request) {
  Proposal proposal{find_candidates(ranks, frequent, rows.total_rows, request)};
  const std::vector<Candidate>& candidates = proposal.candidates.kept;
  if (candidates.empty()) return proposal;
  const SubsetValue value = value_of_choices(ranks, rows, frequent.table(), candidates, request.overlap_weight);
  const Subset chosen = improved_by_swaps(value, search_subsets(value, request.count, request.seed));
  proposal.value = value.of(chosen);
  for (const Count place : chosen) {
    proposal.rules.push_back(described(candidates[place], frequent, proposal.candidates.threshold));
  }
  std::ranges::stable_sort(proposal.rules, {}, [](const ProposedRule& rule) { return -rule.scores.cohesion; });
  list_near_duplicates(ranks, rows, frequent, request, proposal.rules);
  return proposal;
}

}  // namespace ruleveil::selection
