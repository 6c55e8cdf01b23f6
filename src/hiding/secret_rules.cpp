#include "hiding/secret_rules.hpp"

#include <algorithm>
#include <numeric>

#include "hiding/depth_drawer.hpp"
#include "mining/counting.hpp"
#include "mining/supersets.hpp"

namespace ruleveil {
namespace {

constexpr Count most_supersets_of_secret = 50'000;

// The rules over an itemset with as little on their right as the secret, or its reverse, allows.
void list_shortest_splits(const RulePattern& secret, const Itemset& whole, std::vector<Rule>& splits) {
  splits.clear();
  const auto add_with_right_side = [&](const Itemset& side) {
    if (!side.empty()) splits.push_back({without(whole, side), side});
    for (const Item item : side.empty() ? whole : Itemset()) splits.push_back({without(whole, {&item, 1}), {item}});
  };
  add_with_right_side(secret.named.consequent);
  if (secret.covers_telling) add_with_right_side(secret.named.antecedent);
  // A rule that is spared does not take those with more on their right along.
  for (const Rule& kept : secret.spared) {
    const Itemset shared = without(whole, without(whole, kept.whole()));
    if (!contains_all(shared, kept.antecedent)) continue;
    const Itemset optional = without(shared, kept.antecedent);
    for (std::uint64_t choice = 0; choice >> optional.size() == 0; ++choice) {
      Itemset antecedent = kept.antecedent;
      for (std::size_t place = 0; place < optional.size(); ++place) {
        if ((choice >> place & 1) != 0) antecedent.push_back(optional[place]);
      }
      normalize(antecedent);
      splits.push_back({antecedent, without(whole, antecedent)});
    }
  }
  std::erase_if(splits, [&](const Rule& rule) {
    return rule.antecedent.empty() || rule.consequent.empty() || rule == secret.named ||
           !secret.matches(rule.antecedent, rule.consequent);
  });
  std::ranges::sort(splits);
  splits.erase(std::unique(splits.begin(), splits.end()), splits.end());
}

void count_antecedents(const Communicator& ranks, const Partition& rows, std::vector<SecretRule>& rules) {
  std::vector<Itemset> antecedents;
  antecedents.reserve(rules.size());
  for (const SecretRule& found : rules) antecedents.push_back(found.rule.antecedent);
  const std::vector<Count> counts = count_itemsets(ranks, rows, antecedents);
  for (std::size_t place = 0; place < rules.size(); ++place) rules[place].counts.antecedent = counts[place];
}

}  // namespace

std::vector<SecretRule> find_secret_rules(const Communicator& ranks, const Database& database, const Criteria& criteria,
                                          SecretSearch search) {
  return find_secret_rules(ranks, database.dictionary, database.rows, criteria, search);
}

std::vector<SecretRule> find_secret_rules(const Communicator& ranks, const Dictionary& names, const Partition& rows,
                                          const Criteria& criteria, SecretSearch search) {
  constexpr Count bytes_of_rule = sizeof(SecretRule) + 96;
  const std::vector<RulePattern>& secrets = criteria.secrets;
  const DepthDrawer drawer(names, criteria);
  const Thresholds lowered = criteria.thresholds.for_rows(rows.total_rows).lowered_by(criteria.margin);
  const auto demand_at = [&](std::optional<DepthDraws> draws) { return Demand(lowered, rows.total_rows, draws); };
  const auto with_room = [&](Count least_count) {
    return std::max<Count>(1, Count(search.share_of_least_count * double(least_count)));
  };
  std::vector<Itemset> named;
  named.reserve(secrets.size());
  for (const RulePattern& secret : secrets) named.push_back(secret.named.whole());
  const std::vector<Count> counts = count_itemsets(ranks, rows, named);

  std::vector<SecretRule> rules;
  std::vector<std::size_t> named_rule(secrets.size());
  std::vector<SupersetQuery> queries;
  std::vector<std::uint32_t> asked_by;
  for (std::uint32_t place = 0; place < secrets.size(); ++place) {
    const RulePattern& secret = secrets[place];
    named_rule[place] = rules.size();
    if (has_two_sides(secret))
      rules.push_back({secret.named, {counts[place]}, demand_at(drawer.draws(place, secret.named)), place});
    const Count least_count = with_room(demand_at(drawer.deepest_draws(place)).least_count());
    if ((!secret.open_antecedent && !secret.covers_telling && has_two_sides(secret)) || counts[place] < least_count)
      continue;
    const bool may_give_up = search.may_demand_rarity && may_be_made_rare(secret);
    queries.push_back({named[place], counts[place], least_count, may_give_up ? most_supersets_of_secret : 0});
    asked_by.push_back(place);
  }

  std::vector<Rule> splits;
  const auto add_rules = [&](std::size_t query, const ItemsetTable* supersets) {
    const std::uint32_t place = asked_by[query];
    if (supersets == nullptr) {
      Demand& demand = rules[named_rule[place]].demand;
      demand = demand.by_support_alone();
      return;
    }
    for (Count index = 0; index < supersets->size(); ++index) {
      const Count count = supersets->counts[index];
      list_shortest_splits(secrets[place], {(*supersets)[index].begin(), (*supersets)[index].end()}, splits);
      for (Rule& rule : splits) {
        const Demand demand = demand_at(drawer.draws(place, rule));
        if (count >= with_room(demand.least_count())) rules.push_back({std::move(rule), {count}, demand, place});
      }
      criteria.limits.check_memory(std::ssize(rules) * bytes_of_rule);
    }
  };
  mine_supersets(ranks, rows, names.size(), queries, criteria.limits, add_rules);
  count_antecedents(ranks, rows, rules);
  std::ranges::stable_sort(rules, {}, &SecretRule::secret);
  return rules;
}

std::vector<bool> find_deep_secrets(const Communicator& ranks, const Database& data, const Criteria& criteria) {
  if (!criteria.depth_key) return {};
  std::vector<bool> is_deep(criteria.secrets.size(), true);
  Criteria least = at_least_depth(criteria);
  // Most secrets are exposed as they are written, which is known without mining.
  const Count rows = data.rows.total_rows;
  const Demand demand(criteria.thresholds.for_rows(rows).lowered_by(criteria.margin), rows, DepthDraws{});
  std::vector<Rule> named(is_deep.size());
  std::ranges::transform(criteria.secrets, named.begin(), &RulePattern::named);
  const std::vector<RuleCounts> counts = count_rules(ranks, data.rows, named);
  std::vector<std::size_t> in_doubt;
  least.secrets.clear();
  for (std::size_t place = 0; place < is_deep.size(); ++place) {
    is_deep[place] = !has_two_sides(criteria.secrets[place]) || !demand.exposes(counts[place]);
    if (!is_deep[place]) continue;
    in_doubt.push_back(place);
    least.secrets.push_back(criteria.secrets[place]);
  }
  for (const SecretRule& found : find_secret_rules(ranks, data, least, {.may_demand_rarity = true})) {
    if (found.is_exposed()) is_deep[in_doubt[found.secret]] = false;
  }
  return is_deep;
}

std::vector<RuleCounts> count_secret_rules(const Communicator& ranks, const Partition& rows,
                                           std::span<const SecretRule> secrets) {
  std::vector<Rule> rules(secrets.size());
  std::ranges::transform(secrets, rules.begin(), &SecretRule::rule);
  return count_rules(ranks, rows, rules);
}

}  // namespace ruleveil
