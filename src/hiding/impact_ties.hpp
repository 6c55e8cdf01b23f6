#pragma once

#include "hiding/impact_counter.hpp"
#include "mining/measures.hpp"
#include "ruleveil/impact.hpp"

namespace ruleveil {

// How the two sides of each secret go together, in all rows and in the groups of a table. Everything is in the data's
// items. Every call but `coverage` is collective.
class SecretTies {
 public:
  struct Tie {
    std::size_t secret = 0;  // a position among the secrets
    Count line = 0;
    Rule sides;
    Contingency before;
    Contingency after;
  };

  // `frequent` has the items that may be a partner, and `groups` those that may be a group; the commonest first.
  SecretTies(const ItemsetCounter& data, const Columns& columns, std::span<const RulePattern> secrets,
             ItemSpan frequent, Count min_count, ItemSpan groups);

  Coverage coverage() const { return coverage_; }
  std::vector<Tie> ties_in(const ItemsetCounter& release) const;
  std::vector<Reversal> reversals_in(const ItemsetCounter& release) const;

 private:
  struct Group {
    std::size_t tie = 0;
    Item item = 0;
  };

  void choose_groups(const Columns& columns, ItemSpan groups);
  std::vector<Contingency> count_groups(const ItemsetCounter& database) const;

  std::vector<Tie> ties_;
  std::vector<Group> groups_;
  std::vector<Contingency> groups_before_;
  Coverage coverage_;
};

}  // namespace ruleveil
