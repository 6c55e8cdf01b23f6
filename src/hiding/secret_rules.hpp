#pragma once

#include "hiding/criteria.hpp"
#include "hiding/demand.hpp"
#include "parallel/communicator.hpp"
#include "ruleveil/database.hpp"
#include "ruleveil/verdict.hpp"

// From the lines of a rule file to the rules that must be hidden.
namespace ruleveil {

struct SecretRule {
  Rule rule;
  RuleCounts counts;
  Demand demand;
  std::uint32_t secret = 0;  // a position in Criteria::secrets

  bool is_exposed() const { return demand.exposes(counts); }
};

// Whether it names an item on each side. All that it covers then holds its itemset.
inline bool has_two_sides(const RulePattern& secret) {
  return !secret.named.antecedent.empty() && !secret.named.consequent.empty();
}

// Whether making the itemset that it names rare would hide all that the secret covers, and nothing to keep.
inline bool may_be_made_rare(const RulePattern& secret) { return has_two_sides(secret) && secret.spared.empty(); }

struct SecretSearch {
  // Rules in fewer rows than their demand allows are wanted too, down to this share, since insertions may raise them.
  double share_of_least_count = 1;
  // A secret that has very many longer rules gets the demand that its itemset be rare, which hides them all.
  bool may_demand_rarity = false;
};

// The rules that the secrets cover and that are common enough to be exposed, at any confidence, in the order of the
// secrets. A rule that a line names in full is always among them. A rule that falls with one of them is not: it has
// the same antecedent and more on its right. Only the rows that hold a secret's items are mined. Collective.
std::vector<SecretRule> find_secret_rules(const Communicator& ranks, const Database& database, const Criteria& criteria,
                                          SecretSearch search = {});
std::vector<SecretRule> find_secret_rules(const Communicator& ranks, const Dictionary& names, const Partition& rows,
                                          const Criteria& criteria, SecretSearch search = {});

// For Criteria::is_deep_already: the secrets whose rules all lie at the least depth in the data. Drawing a depth for
// one that an earlier release hid would edit it again, and the difference between the two would show it. Collective.
std::vector<bool> find_deep_secrets(const Communicator& ranks, const Database& data, const Criteria& criteria);

// Their counts in other rows. Collective.
std::vector<RuleCounts> count_secret_rules(const Communicator& ranks, const Partition& rows,
                                           std::span<const SecretRule> secrets);

}  // namespace ruleveil
