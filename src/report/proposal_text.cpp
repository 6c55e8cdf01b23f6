#include "report/proposal_text.hpp"

#include <fmt/core.h>

#include "core/notation.hpp"
#include "report/phrases.hpp"

namespace ruleveil {
namespace {

// A line break in a name would end the comment.
std::string comment(const std::string& text) { return "# " + printable(text) + '\n'; }

std::string entry_for(const selection::ProposedRule& proposed, const Dictionary& dictionary,
                      std::span<const std::string> labels, Count rows) {
  const RuleCounts counts = proposed.counts;
  const selection::Candidate& scores = proposed.scores;
  std::string text = typed_rule(proposed.rule, dictionary) + '\n';
  for (const Itemset& side : {proposed.rule.antecedent, proposed.rule.consequent}) {
    for (const Item item : side) {
      if (labels.empty() || labels[item].empty()) continue;
      text += comment(fmt::format("  {}: {}", typed_name(dictionary.name(item)), labels[item]));
    }
  }
  text += comment(fmt::format("  count {}, support {}, confidence {}; hiding it edits at least {}", counts.whole,
                              percent(counts.whole, rows), percent(counts.whole, counts.antecedent),
                              counted(scores.owed, "row")));
  text += comment(fmt::format("  fitness {:.4f}, cohesion {:.4f}, non-cohesion {:.4f}", scores.fitness, scores.cohesion,
                              1 - scores.cohesion));
  text += comment(fmt::format("  cohesive items {}, non-cohesive {}", typed_itemset(proposed.cohesive, dictionary),
                              typed_itemset(without(proposed.rule.whole(), proposed.cohesive), dictionary)));
  if (proposed.near_duplicates == 0) return text;
  text += comment(
      fmt::format("  hiding it may leave {} about nearly the same rows{}:", counted(proposed.near_duplicates, "rule"),
                  proposed.near_duplicates > std::ssize(proposed.shortest_duplicates) ? ", such as" : ""));
  for (const Rule& rule : proposed.shortest_duplicates) text += comment("    " + typed_rule(rule, dictionary));
  return text;
}

}  // namespace

std::string proposal_sentence(const selection::Proposal& proposal) {
  const selection::Candidates& candidates = proposal.candidates;
  const std::string searched = candidates.found > std::ssize(candidates.kept)
                                   ? fmt::format("the best {} of ", grouped_digits(std::ssize(candidates.kept)))
                                   : "";
  return fmt::format("Proposed {} from {}{}, among {}, at cohesion threshold {:.2f}",
                     counted(std::ssize(proposal.rules), "rule"), searched, counted(candidates.found, "candidate"),
                     counted(candidates.eligible, "eligible rule"), double(candidates.threshold) / 100);
}

std::string proposal_text(const selection::Proposal& proposal, const Dictionary& dictionary,
                          std::span<const std::string> labels, Count rows) {
  std::string text = comment(fmt::format("{} (value {:.4f}).", proposal_sentence(proposal), proposal.value));
  text += comment("Statistics cannot know what is secret: read and edit this list before you give it to hide --rules.");
  for (const selection::ProposedRule& proposed : proposal.rules)
    text += '\n' + entry_for(proposed, dictionary, labels, rows);
  return text;
}

}  // namespace ruleveil
