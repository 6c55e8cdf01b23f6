#include "hiding/impact_ties.hpp"

#include <algorithm>
#include <set>

#include "hiding/secret_rules.hpp"

namespace ruleveil {
namespace {

using Tie = SecretTies::Tie;

constexpr Count itemsets_of_a_tie = 4;
constexpr std::size_t partners_listed = 3;
constexpr double least_tie = 2;       // standard errors; a weaker tie has no direction to reverse
constexpr double least_reversal = 3;  // since among a hundred groups, chance alone puts two or three past 2

void add_itemsets(const Rule& sides, const Itemset& group, std::vector<Itemset>& itemsets) {
  for (const Itemset& items : {sides.whole(), sides.antecedent, sides.consequent, Itemset()})
    itemsets.push_back(united(items, group));
}

std::vector<Contingency> contingencies_of(const ItemsetCounter& database, std::vector<Itemset> itemsets) {
  const std::vector<Count> counts = database.count(std::move(itemsets));
  std::vector<Contingency> tables;
  for (auto count = counts.begin(); count != counts.end(); count += itemsets_of_a_tie)
    tables.push_back({count[0], count[1], count[2], count[3]});
  return tables;
}

void count_ties(const ItemsetCounter& database, std::vector<Tie>& ties, Contingency Tie::*field) {
  std::vector<Itemset> itemsets;
  for (const Tie& tie : ties) add_itemsets(tie.sides, {}, itemsets);
  const std::vector<Contingency> tables = contingencies_of(database, std::move(itemsets));
  for (std::size_t place = 0; place < ties.size(); ++place) ties[place].*field = tables[place];
}

// By how many standard errors the sides meet more often than chance has it, given the margins.
double excess_of(const Contingency& counts) {
  if (counts.rows < 2) return 0;
  const auto rows = double(counts.rows);
  const double expected = double(counts.antecedent) * double(counts.consequent) / rows;
  const double variance =
      expected * (rows - double(counts.antecedent)) * (rows - double(counts.consequent)) / (rows * (rows - 1));
  return (double(counts.whole) - expected) / std::sqrt(std::max(1.0, variance));
}

// A secret with one named side is tried with each frequent item on the other, or with as many as there is room for.
std::vector<Tie> possible_ties(std::span<const RulePattern> secrets, ItemSpan frequent) {
  const Count open = std::ssize(secrets) - std::ranges::count_if(secrets, has_two_sides);
  const std::size_t room = most_measured_itemsets / itemsets_of_a_tie / std::max<Count>(1, open) + partners_listed;
  std::vector<Tie> ties;
  for (std::size_t place = 0; place < secrets.size(); ++place) {
    const RulePattern& secret = secrets[place];
    const Itemset named = secret.named.whole();
    if (has_two_sides(secret)) ties.push_back({place, secret.line, secret.named});
    if (has_two_sides(secret) || named.empty()) continue;
    for (const Item partner : frequent.first(std::min(frequent.size(), room))) {
      if (contains(named, partner)) continue;
      Rule sides = secret.named;
      (sides.antecedent.empty() ? sides.antecedent : sides.consequent).push_back(partner);
      ties.push_back({place, secret.line, std::move(sides)});
    }
  }
  return ties;
}

// The greatest lifts of all are those of pairs that meet in a row or two, so frequent pairs come first.
std::vector<Tie> strongest_of_each_secret(std::vector<Tie> ties, Count min_count) {
  std::ranges::stable_sort(ties, {}, [&](const Tie& tie) {
    return std::tuple(tie.secret, -std::min(tie.before.whole, min_count),
                      tie.before.whole == 0 ? 0 : -lift_of(tie.before));
  });
  std::vector<Tie> kept;
  for (std::size_t place = 0; place < ties.size(); ++place) {
    if (place < partners_listed || ties[place - partners_listed].secret != ties[place].secret)
      kept.push_back(ties[place]);
  }
  return kept;
}

}  // namespace

SecretTies::SecretTies(const ItemsetCounter& data, const Columns& columns, std::span<const RulePattern> secrets,
                       ItemSpan frequent, Count min_count, ItemSpan groups)
    : ties_(possible_ties(secrets, frequent)) {
  count_ties(data, ties_, &Tie::before);
  ties_ = strongest_of_each_secret(std::move(ties_), min_count);
  // A line that names whole columns has many pairs.
  std::ranges::stable_sort(ties_, {}, [&](const Tie& tie) {
    return std::pair(tie.line, has_two_sides(secrets[tie.secret]) ? -std::abs(excess_of(tie.before)) : 0);
  });
  if (columns.names.empty()) return;
  choose_groups(columns, groups);
  groups_before_ = count_groups(data);
}

// The largest groups come first, for every tie.
void SecretTies::choose_groups(const Columns& columns, ItemSpan groups) {
  std::vector<std::size_t> directed;
  for (std::size_t tie = 0; tie < ties_.size(); ++tie) {
    if (std::abs(excess_of(ties_[tie].before)) >= least_tie) directed.push_back(tie);
  }
  for (const Item group : groups) {
    const auto shares_column = [&](Item item) { return columns.of_item[item] == columns.of_item[group]; };
    for (const std::size_t tie : directed) {
      const Rule& sides = ties_[tie].sides;
      if (std::ranges::any_of(sides.antecedent, shares_column) || std::ranges::any_of(sides.consequent, shares_column))
        continue;
      if (++coverage_.all * itemsets_of_a_tie <= most_measured_itemsets) groups_.push_back({tie, group});
    }
  }
  coverage_.measured = std::ssize(groups_);
}

std::vector<Contingency> SecretTies::count_groups(const ItemsetCounter& database) const {
  std::vector<Itemset> itemsets;
  for (const Group& group : groups_) add_itemsets(ties_[group.tie].sides, {group.item}, itemsets);
  return contingencies_of(database, std::move(itemsets));
}

std::vector<Tie> SecretTies::ties_in(const ItemsetCounter& release) const {
  std::vector<Tie> ties = ties_;
  count_ties(release, ties, &Tie::after);
  return ties;
}

std::vector<Reversal> SecretTies::reversals_in(const ItemsetCounter& release) const {
  const std::vector<Contingency> groups_after = count_groups(release);
  std::vector<Reversal> found;
  for (std::size_t place = 0; place < groups_.size(); ++place) {
    const Tie& tie = ties_[groups_[place].tie];
    const double direction = std::copysign(1.0, excess_of(tie.before));
    const double before = excess_of(groups_before_[place]);
    const double after = excess_of(groups_after[place]);
    // A group that already went the other way is not the release's doing.
    if (direction * after > -least_reversal || direction * before <= -least_tie) continue;
    found.push_back({tie.line, tie.sides, groups_[place].item, groups_after[place].rows, before, after});
  }
  std::ranges::stable_sort(found, std::greater(), [](const Reversal& reversal) { return std::abs(reversal.after); });
  // A line that stands for many pairs names each group once.
  std::vector<Reversal> distinct;
  std::set<std::pair<Count, Item>> seen;
  for (Reversal& reversal : found) {
    if (seen.emplace(reversal.line, reversal.group).second) distinct.push_back(std::move(reversal));
  }
  return distinct;
}

}  // namespace ruleveil
