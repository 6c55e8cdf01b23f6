#pragma once

#include <cstdlib>
#include <memory>
#include <optional>
#include <string>

#include "ruleveil/dictionary.hpp"
#include "ruleveil/limits.hpp"
#include "ruleveil/thresholds.hpp"

// What verification finds. It is the same on every rank.
namespace ruleveil {

// A rule in the data and in the release. Counts are missing where its itemset is too rare to have been mined.
struct RuleFate {
  Rule rule;
  std::optional<RuleCounts> before;
  std::optional<RuleCounts> after;   // where cells are unknown, the counts that make the rule weakest
  std::optional<RuleCounts> utmost;  // and those that make it strongest
  bool is_exposed = false;           // of a secret: whether it holds in the release, or is not as deep as it must be
};

// One line of a rule file, with the rule that it names and the shortest others that it covers, as far as they needed
// hiding: the nearest to holding in the release first.
struct PatternFate {
  RulePattern pattern;
  std::vector<RuleFate> rules;
  Count matched = 0;  // how many such rules there are; the list may lack some that are hidden
};

// Rules at the stated thresholds, within the limits on length.
struct RuleTally {
  Count rules = 0;  // in the data
  Count release_rules = 0;
  Count sensitive = 0;                   // of the data's rules
  Count sensitive_left = 0;              // of those, the ones that still hold
  Count release_sensitive = 0;           // of the release's rules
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
  bool is_reordered = false;      // whether rows in the same position have no more in common than chance gives

  // The rises and falls in the items' counts, which do not depend on the order of the rows.
  Count net() const;
  // Those of the dictionary's items that were edited.
  Itemset edited_items(const Dictionary& dictionary) const;
  Count untrue() const { return added - unknowns; }
};

// How much more often the two sides of a secret meet than chance has it among rows of like length, in standard errors.
struct TieFate {
  Rule sides;
  double before = 0;
  double after = 0;
};

// One line of a rule file that is to be erased. It may stand for many pairs, as `{a} => {*}` does.
struct ErasureFate {
  Count line = 0;
  Count pairs = 0;
  Count exposed = 0;          // the pairs that are further from zero than chance would put them
  std::vector<TieFate> ties;  // the strongest in the data, and then those that are exposed
};

// A way in which a recipient gets secrets other than by mining the one file, such as by combining it with another.
struct Leak {
  std::string how;           // a sentence that names no secret
  std::vector<Count> lines;  // of the secrets
};

struct Impact;  // see impact.hpp

struct Verdict {
  Dictionary dictionary;  // the names of both databases; it numbers the items of every rule below
  Count rows = 0;
  Count release_rows = 0;
  Count occurrences = 0;  // of items in the data
  Thresholds stated;      // for the data's rows
  Thresholds release_stated;
  Fraction margin;
  bool has_depths = false;
  std::optional<Count> longest_covered;  // the limit on length, if it leaves longer telling rules uncovered

  std::vector<PatternFate> secrets;
  Count held = 0;                        // sensitive rules that hold in the data
  Count visible = 0;                     // those that hold in the release
  Count within_margin = 0;               // those that do not, but lie within the margin or short of their depth
  std::vector<Count> broken_keeps;       // the lines of the rules to keep that no longer hold
  std::vector<Count> exposed_by_labels;  // the lines of the secrets that are exposed if items go by their descriptions

  // One for each line if the secrets are to be erased. They are then judged by these alone, and not by thresholds.
  std::vector<ErasureFate> erasures;
  std::vector<Leak> leaks;

  RuleTally tally;
  RowChanges changes;
  std::shared_ptr<const Impact> impact;

  // If rows were added, dropped or shuffled, positions mean little, so the edits and the rows touched fall back on what
  // order cannot affect.
  bool rows_correspond() const { return rows == release_rows && !changes.is_reordered; }
  Count edits() const { return rows_correspond() ? changes.removed + changes.added - changes.blocked : changes.net(); }
  Count rows_touched() const { return rows == release_rows ? changes.rows_changed : std::abs(release_rows - rows); }

  bool is_hidden() const;
  bool is_sound() const { return is_hidden() && broken_keeps.empty(); }
  // The lines of the secrets that are visible, within the margin, not erased or leaked.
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
