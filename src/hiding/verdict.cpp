#include "ruleveil/verdict.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

namespace ruleveil {

Count RowChanges::net() const {
  Count total = 0;
  for (const EditedItem& item : items) total += std::abs(item.added - item.removed);
  return total;
}

Itemset RowChanges::edited_items(const Dictionary& dictionary) const {
  Itemset edited;
  for (const EditedItem& change : items) {
    if (const auto item = dictionary.find(change.name)) edited.push_back(*item);
  }
  normalize(edited);
  return edited;
}

bool Verdict::is_hidden() const {
  return visible == 0 && within_margin == 0 && exposed_by_labels.empty() && leaks.empty() &&
         std::ranges::all_of(erasures, [](const ErasureFate& fate) { return fate.exposed == 0; });
}

std::vector<Count> Verdict::exposed_lines() const {
  std::set<Count> lines(exposed_by_labels.begin(), exposed_by_labels.end());
  for (const PatternFate& secret : secrets) {
    if (std::ranges::any_of(secret.rules, &RuleFate::is_exposed)) lines.insert(secret.pattern.line);
  }
  for (const ErasureFate& fate : erasures) {
    if (fate.exposed > 0) lines.insert(fate.line);
  }
  for (const Leak& leak : leaks) lines.insert(leak.lines.begin(), leak.lines.end());
  return {lines.begin(), lines.end()};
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
