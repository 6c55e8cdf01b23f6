#pragma once

#include <cstdlib>
#include <optional>
#include <string>

#include "mining/limits.hpp"
#include "ruleveil/dictionary.hpp"
#include "ruleveil/thresholds.hpp"

// What verification is asked, and what it finds. All of it is the same on every rank.
namespace ruleveil {

struct Criteria {
  StatedThresholds thresholds;
  Fraction margin;  // secrets are judged under thresholds lowered by this; all else at the stated ones
  MiningLimits limits;
  std::vector<RulePattern> secrets;  // both in the data's items, and either may be empty
  std::vector<RulePattern> keep;
  Count examples = 0;  // how many lost, ghost and kept rules to list, of each
};

// A rule in the data and in the release. Counts are missing where its itemset is too rare to have been mined.
struct RuleFate {
  Rule rule;
  std::optional<RuleCounts> before;
  std::optional<RuleCounts> after;   // where cells are unknown, the counts that make the rule weakest
  std::optional<RuleCounts> utmost;  // and those that make it strongest
};

// One line of a rule file, with the rule it names or those it matches in either database: the nearest to holding in
// the release first.
struct PatternFate {
  RulePattern pattern;
  std::vector<RuleFate> rules;
};

// Rules at the stated thresholds, within the limits on length.
struct RuleTally {
  Count rules = 0;  // in the data
  Count release_rules = 0;
  Count sensitive = 0;                   // of the data's rules
  Count sensitive_left = 0;              // of those, the ones that still hold
  Count lost = 0;                        // not sensitive, and no longer holding
  Count unavoidable = 0;                 // not sensitive, and unable to hold once the sensitive rules are hidden
  Count ghost = 0;                       // not sensitive, and newly holding
  std::vector<RuleFate> lost_examples;   // those of the highest support, then confidence
  std::vector<RuleFate> ghost_examples;  // likewise
  std::vector<RuleFate> kept_examples;   // an even sample

  Count kept() const { return rules - sensitive - lost; }
};

struct EditedItem {
  std::string name;
  Count removed = 0;
  Count added = 0;
};

// How the release's rows differ from the data's at the same positions. A row that one of them lacks counts as empty.
struct RowChanges {
  Count removed = 0;
  Count added = 0;
  Count rows_changed = 0;
  Count unknowns = 0;             // of the added items, those that only mark a cell as unknown
  Count blocked = 0;              // of the removed items, those that gave way to such a mark
  std::vector<EditedItem> items;  // those that were edited, the most edited first

  // The rises and falls in the items' counts, which do not depend on the order of the rows.
  Count net() const;
  Count untrue() const { return added - unknowns; }
};

struct Verdict {
  Dictionary dictionary;  // the names of both databases; it numbers the items of every rule below
  Count rows = 0;
  Count release_rows = 0;
  Count occurrences = 0;  // of items in the data
  Thresholds stated;      // for the data's rows
  Thresholds release_stated;
  Fraction margin;

  std::vector<PatternFate> secrets;
  Count held = 0;                   // sensitive rules that hold in the data
  Count visible = 0;                // those that hold in the release
  Count within_margin = 0;          // those that hold there only under the lowered thresholds
  std::vector<Count> broken_keeps;  // the lines of the rules to keep that no longer hold

  RuleTally tally;
  RowChanges changes;

  // If rows were added or dropped, positions mean little, so the edits and the rows touched fall back on what order
  // cannot affect.
  bool rows_correspond() const { return rows == release_rows; }
  Count edits() const { return rows_correspond() ? changes.removed + changes.added - changes.blocked : changes.net(); }
  Count rows_touched() const { return rows_correspond() ? changes.rows_changed : std::abs(release_rows - rows); }

  bool is_hidden() const { return visible == 0 && within_margin == 0; }
  bool is_sound() const { return is_hidden() && broken_keeps.empty(); }
  // The lines of the secrets that are visible or within the margin.
  std::vector<Count> exposed_lines() const;
};

// The ratios of the literature, each zero when it has nothing to count.
struct Ratios {
  double hiding_failure = 0;        // visible, of the sensitive rules that held
  double misses_cost = 0;           // lost, of the other rules
  double artifactual_patterns = 0;  // ghosts, of the release's rules
  double dissimilarity = 0;         // the changes in items' counts, of all occurrences
  double accuracy = 0;              // rules hidden or kept as meant, of the data's rules
};

Ratios ratios_of(const Verdict& verdict);

}  // namespace ruleveil
