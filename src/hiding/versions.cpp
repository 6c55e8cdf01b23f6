#include "hiding/versions.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "hiding/erasure.hpp"
#include "mining/counting.hpp"
#include "parallel/rows.hpp"

namespace ruleveil {
namespace {

// Edits that never saw the truth also put it back in some rows, by chance.
constexpr Fraction least_true_share{3, 4};
constexpr Count least_corrected_rows = 3;
constexpr Fraction nearly_all{19, 20};
constexpr Count least_aimed_rows = 5;

Itemset shared(ItemSpan one, ItemSpan other) { return without(one, without(one, other)); }

Partition combined(const Communicator& ranks, const Partition& one, const Partition& other,
                   Itemset (*combine)(ItemSpan, ItemSpan)) {
  Partition rows;
  for (Count row = 0; row < one.size(); ++row) rows.append(combine(one[row], other[row]));
  number_rows(ranks, rows);
  return rows;
}

// For each itemset, the rows that hold it in `fuller` but not in `poorer`, which has part of each row's items.
struct Surplus {
  std::vector<Count> rows;
  std::vector<Count> true_rows;  // those that hold it in the data

  Surplus(const Communicator& ranks, const Partition& fuller, const Partition& poorer, const Partition& truth,
          std::span<const Itemset> itemsets) {
    const auto difference = [&](const Partition& more, const Partition& fewer) {
      std::vector<Count> counts = count_itemsets(ranks, more, itemsets);
      std::ranges::transform(counts, count_itemsets(ranks, fewer, itemsets), counts.begin(), std::minus());
      return counts;
    };
    rows = difference(fuller, poorer);
    true_rows = difference(combined(ranks, fuller, truth, shared), combined(ranks, poorer, truth, shared));
  }
};

bool is_mostly_true(Count true_rows, Count rows, Count least_rows) {
  return rows >= least_rows && least_true_share.reached_by(true_rows, rows);
}

// For each itemset, the sum of its items' counts.
std::vector<Count> count_occurrences(const Communicator& ranks, const Partition& rows,
                                     std::span<const Itemset> itemsets) {
  std::vector<Itemset> items;
  for (const Itemset& itemset : itemsets) {
    for (const Item item : itemset) items.push_back({item});
  }
  const std::vector<Count> counts = count_itemsets(ranks, rows, items);
  std::vector<Count> sums;
  for (auto first = counts.begin(); const Itemset& itemset : itemsets) {
    sums.push_back(std::accumulate(first, first + std::ssize(itemset), Count{0}));
    first += std::ssize(itemset);
  }
  return sums;
}

// What `other` shows of the edits in `edited`, for each rule.
struct Shown {
  std::vector<bool> is_corrected;  // it gives back rows of the whole, or takes back rows of the antecedent
  std::vector<bool> is_aimed_at;   // the rule's items are lacking hardly anywhere but in its own rows

  Shown(const Communicator& ranks, const Partition& edited, const Partition& other, const Partition& truth,
        std::span<const WatchedRule> rules) {
    std::vector<Itemset> wholes;
    std::vector<Itemset> antecedents;
    for (const WatchedRule& watched : rules) {
      wholes.push_back(watched.rule.whole());
      antecedents.push_back(watched.rule.antecedent);
    }
    const Surplus broken(ranks, combined(ranks, edited, other, united), edited, truth, wholes);
    const Surplus diluted(ranks, edited, combined(ranks, edited, other, shared), truth, antecedents);
    const Partition only_other = combined(ranks, other, edited, without);
    const std::vector<Count> lacking = count_occurrences(ranks, only_other, wholes);
    const std::vector<Count> untrue = count_occurrences(ranks, combined(ranks, only_other, truth, without), wholes);
    for (std::size_t rule = 0; rule < rules.size(); ++rule) {
      is_corrected.push_back(
          is_mostly_true(broken.true_rows[rule], broken.rows[rule], untrue[rule] == 0 ? 1 : least_corrected_rows) ||
          is_mostly_true(diluted.rows[rule] - diluted.true_rows[rule], diluted.rows[rule], least_corrected_rows));
      is_aimed_at.push_back(broken.rows[rule] >= least_aimed_rows &&
                            nearly_all.reached_by(broken.rows[rule], lacking[rule]));
    }
  }
};

}  // namespace

std::vector<WatchedRule> rules_to_watch(const Baseline& baseline) {
  const std::vector<RulePattern>& secrets = baseline.criteria().secrets;
  std::vector<WatchedRule> rules;
  for (const RulePattern& secret : secrets) {
    if (has_two_sides(secret)) rules.push_back({secret.named, secret.line});
  }
  for (const SecretRule& found : baseline.secret_rules()) {
    if (!has_two_sides(secrets[found.secret]) && found.is_exposed())
      rules.push_back({found.rule, secrets[found.secret].line});
  }
  const ErasureBaseline* erasure = baseline.erasure();
  for (std::size_t tie = 0; erasure != nullptr && tie < erasure->ties().size(); ++tie) {
    const RulePattern& secret = secrets[erasure->secret_of(tie)];
    if (!has_two_sides(secret) && erasure->in_data(tie) > erased_within)
      rules.push_back({erasure->ties()[tie], secret.line});
  }
  return rules;
}

std::vector<Count> lines_shown_by_differences(const Communicator& ranks, const RowVersions& versions,
                                              std::span<const WatchedRule> rules) {
  const Shown of_first(ranks, versions.first, versions.second, versions.truth, rules);
  const Shown of_second(ranks, versions.second, versions.first, versions.truth, rules);
  std::set<Count> lines;
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    if ((of_first.is_corrected[rule] && of_second.is_corrected[rule]) || of_first.is_aimed_at[rule] ||
        of_second.is_aimed_at[rule])
      lines.insert(rules[rule].line);
  }
  return {lines.begin(), lines.end()};
}

}  // namespace ruleveil
