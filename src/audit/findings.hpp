#pragma once

#include <array>
#include <optional>
#include <string>

#include "mining/measures.hpp"

// What an audit finds. All of it is the same on every rank, and items are numbered as in the release's Verdict.
namespace ruleveil {

// The ways in which a recipient may order the near misses, to pick out those that were hidden.
enum class Suspicion { depth, short_rows, dent, usual_depth };
inline constexpr std::array suspicions = {Suspicion::depth, Suspicion::short_rows, Suspicion::dent,
                                          Suspicion::usual_depth};

template <class Value>
struct BySuspicion {
  std::array<Value, suspicions.size()> values{};

  Value& operator[](Suspicion suspicion) { return values[std::size_t(suspicion)]; }
  const Value& operator[](Suspicion suspicion) const { return values[std::size_t(suspicion)]; }
};

// Where a secret stands among the near misses, in one such order.
struct Standing {
  Count rank = 0;    // from 1
  double score = 0;  // the depth or, in the other orders, the higher the more suspect
  bool is_singled_out = false;
};

// What the rest of the release says of a hidden rule.
struct Prediction {
  RuleCounts counts;
  std::vector<Rule> from;  // a shorter rule or a chain of two, which hold; none if it is from the subsets' counts
  bool holds = false;
};

struct AuditedRule {
  Count line = 0;
  Rule rule;
  Contingency before;
  Contingency after;
  double depth = 0;
  double chance_in_half = 0;
  bool is_still_associated = false;                // whether the two sides meet more often than --erase would let them
  BySuspicion<std::optional<Standing>> standings;  // none if it is no near miss, or the order does not apply to it
  std::optional<Prediction> prediction;            // the strongest

  bool is_singled_out(Suspicion suspicion) const {
    return standings[suspicion] && standings[suspicion]->is_singled_out;
  }
  bool is_singled_out() const;
  // Whether a random half of the rows shows it more often than it shows a rule one standard error from holding.
  bool shows_in_halves() const { return chance_in_half > 0.2; }
};

// Rows of the release that have something which hardly any row of the data has.
struct Mark {
  enum class Kind { gap, two_values, too_short, unknown, stale_total, lost_cell };

  Kind kind = Kind::gap;
  std::string column;  // a name, or the first values of a hidden column; empty if the mark concerns none
  Count before = 0;    // rows
  Count after = 0;
};

// A combination of two items that the data lacks although it is common by chance, and a few rows of the release have.
struct NewCombination {
  Item present = no_item;
  Item other = no_item;
  bool is_other_present = false;
  Count rows = 0;
};

// How far the search for near misses went.
struct SearchExtent {
  Fraction reach;                   // a near miss has at least this share of the rows that it needs
  std::optional<Count> max_length;  // if longer itemsets were left out
  Count itemsets = 0;               // that have a near miss
};

struct Audit {
  std::vector<AuditedRule> rules;      // by line: the rule as written, or the strongest that a pattern matches
  std::optional<SearchExtent> search;  // none if even the least search is past the bound on effort
  std::vector<Mark> marks;
  std::vector<NewCombination> new_combinations;  // those in the most rows

  // How many itemsets the recipient may name.
  Count guesses() const { return 2 * Count(rules.size()); }
};

}  // namespace ruleveil
