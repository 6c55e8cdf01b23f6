#include "hiding/verdict.hpp"

#include <algorithm>
#include <cstdlib>

namespace ruleveil {

Count RowChanges::net() const {
  Count total = 0;
  for (const EditedItem& item : items) total += std::abs(item.added - item.removed);
  return total;
}

std::vector<Count> Verdict::exposed_lines() const {
  const Thresholds lowered = release_stated.lowered_by(margin);
  const auto holds = [&](const RuleFate& rule) { return lowered.holds(*rule.after); };
  std::vector<Count> lines;
  for (const PatternFate& secret : secrets) {
    if (std::ranges::any_of(secret.rules, holds)) lines.push_back(secret.pattern.line);
  }
  return lines;
}

Ratios ratios_of(const Verdict& verdict) {
  const auto ratio = [](Count part, Count whole) { return whole == 0 ? 0 : double(part) / double(whole); };
  const RuleTally& tally = verdict.tally;
  return {.hiding_failure = ratio(verdict.visible, verdict.held),
          .misses_cost = ratio(tally.lost, tally.rules - tally.sensitive),
          .artifactual_patterns = ratio(tally.ghost, tally.release_rules),
          .dissimilarity = ratio(verdict.changes.net(), verdict.occurrences),
          .accuracy = ratio(tally.rules - tally.sensitive_left - tally.lost, tally.rules)};
}

}  // namespace ruleveil
