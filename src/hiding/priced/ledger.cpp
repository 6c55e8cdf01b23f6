#include "hiding/priced/ledger.hpp"

#include <algorithm>
#include <numeric>

#include "mining/rules.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::priced {
namespace {

// Lists rules over the ledger's itemsets, given how far counts can move.
class RuleLister {
 public:
  RuleLister(const Ledger& ledger, const ItemsetIndex& index, bool inserts)
      : ledger_(ledger), index_(index), fall_(ledger.reach), rise_(inserts ? ledger.reach : 0) {}

  // Visits at least the rules over `whole` that some plan could make hold.
  void visit_within_reach(Entry whole, const Thresholds& thresholds, const MiningLimits& limits,
                          const std::function<void(const RuleView&)>& visit) const {
    const Count count = index_.table().counts[whole];
    const double confidence = thresholds.confidence.value() * (1 - thresholds.margin.value());
    const double largest_antecedent = double(count + rise_ + 2) / confidence + double(fall_);
    const Fraction least = largest_antecedent < 1e18 ? Fraction{count, Count(largest_antecedent) + 1} : Fraction{};
    for_each_rule(index_, whole, whole + 1, {1, least}, limits, [&](const RuleView& rule) {
      const RuleCounts best{rule.counts.whole + rise_, std::max<Count>(0, rule.counts.antecedent - fall_)};
      if (thresholds.holds(best)) visit(rule);
    });
  }

  bool could_fall(RuleCounts counts) const {
    return !ledger_.stated.holds({counts.whole - fall_, counts.antecedent + rise_});
  }

 private:
  const Ledger& ledger_;
  const ItemsetIndex& index_;
  Count fall_;
  Count rise_;
};

TrackedRule tracked(const ItemsetIndex& index, const Rule& rule) {
  return {Entry(index.find(rule.whole()).value()), Entry(index.find(rule.antecedent).value())};
}

bool is_secret(const HidingRequest& request, ItemSpan antecedent, ItemSpan consequent) {
  return std::ranges::any_of(request.secrets,
                             [&](const RulePattern& pattern) { return pattern.matches(antecedent, consequent); });
}

// A match with more on its right than the pattern asks for falls with a shorter match.
bool is_shortest_match(const RulePattern& pattern, ItemSpan antecedent, ItemSpan consequent) {
  return pattern.matches(antecedent, consequent) &&
         consequent.size() == std::max<std::size_t>(1, pattern.named.consequent.size());
}

void list_secrets(const HidingProblem& problem, const ItemsetIndex& index, const RuleLister& lister, Ledger& ledger) {
  const std::vector<RulePattern>& patterns = problem.request.secrets;
  for (const Rule& rule : problem.sensitive) {
    const auto is_shortest = [&](const RulePattern& pattern) {
      return is_shortest_match(pattern, rule.antecedent, rule.consequent);
    };
    if (std::ranges::any_of(patterns, is_shortest)) ledger.secrets.push_back(tracked(index, rule));
  }
  for (const RulePattern& pattern : patterns) {
    const Itemset named = pattern.named.whole();
    const MiningLimits limits{.max_consequent = std::max<Count>(1, Count(pattern.named.consequent.size()))};
    for (Entry whole = 0; !pattern.is_exact() && whole < ledger.itemsets.bearers_end; ++whole) {
      if (!contains_all(ledger[whole], named)) continue;
      lister.visit_within_reach(whole, ledger.lowered, limits, [&](const RuleView& rule) {
        if (!is_shortest_match(pattern, rule.antecedent, rule.consequent)) return;
        ledger.secrets.push_back({whole, Entry(rule.antecedent_index)});
      });
    }
  }
  std::ranges::sort(ledger.secrets);
  ledger.secrets.erase(std::unique(ledger.secrets.begin(), ledger.secrets.end()), ledger.secrets.end());
  ledger.first_secret.assign(index.table().size() + 1, 0);
  for (const TrackedRule& secret : ledger.secrets) ++ledger.first_secret[secret.whole + 1];
  std::partial_sum(ledger.first_secret.begin(), ledger.first_secret.end(), ledger.first_secret.begin());
}

// The antecedents of the secrets within an itemset. A rule over it whose antecedent lies within one of them has at
// most that secret's support and confidence, so it falls with the secret.
std::vector<Entry> secret_antecedents_within(const Ledger& ledger, Entry whole) {
  std::vector<Entry> subsets;
  ledger.trie.find_within(ledger[whole], subsets);
  std::vector<Entry> antecedents;
  for (const Entry subset : subsets) {
    for (auto secret = ledger.first_secret[subset]; secret < ledger.first_secret[subset + 1]; ++secret) {
      antecedents.push_back(ledger.secrets[secret].antecedent);
    }
  }
  return antecedents;
}

void add_group(const HidingRequest& request, const Ledger& ledger, const RuleLister& lister, Entry whole,
               RuleList& out) {
  const std::vector<Entry> falling = secret_antecedents_within(ledger, whole);
  const std::size_t start = out.antecedents.size();
  std::vector<Entry> unheld;
  lister.visit_within_reach(whole, ledger.stated, request.limits, [&](const RuleView& rule) {
    const bool holds = ledger.stated.holds(rule.counts);
    if (std::ranges::any_of(falling, [&](Entry wider) { return contains_all(ledger[wider], rule.antecedent); })) {
      out.settled += Count(holds && !is_secret(request, rule.antecedent, rule.consequent));
    } else if (!holds) {
      unheld.push_back(Entry(rule.antecedent_index));
    } else if (lister.could_fall(rule.counts)) {
      out.antecedents.push_back(Entry(rule.antecedent_index));
    }
  });
  const auto held = std::uint32_t(out.antecedents.size() - start);
  if (held > 0 || !unheld.empty()) out.groups.push_back({whole, held, std::uint32_t(unheld.size())});
  out.antecedents.insert(out.antecedents.end(), unheld.begin(), unheld.end());
}

void list_groups(const Communicator& ranks, const HidingRequest& request, const RuleLister& lister, Ledger& ledger) {
  constexpr Count block = 64;
  const auto share = ranks.share_of(ledger.itemsets.bearers_end);
  std::vector<RuleList> parts((share.end - share.begin + block - 1) / block);
  ranks.agree([&] {
    parallel_blocks(share.end - share.begin, block, [&](Count begin, Count end, int) {
      for (Count whole = share.begin + begin; whole < share.begin + end; ++whole) {
        add_group(request, ledger, lister, Entry(whole), parts[begin / block]);
      }
    });
  });
  RuleList mine;
  for (RuleList& part : parts) {
    mine.groups.insert(mine.groups.end(), part.groups.begin(), part.groups.end());
    mine.antecedents.insert(mine.antecedents.end(), part.antecedents.begin(), part.antecedents.end());
    mine.settled += part.settled;
    part = {};
  }
  ledger.rules.groups = ranks.all_gather(mine.groups);
  ledger.rules.antecedents = ranks.all_gather(mine.antecedents);
  ledger.rules.settled = ranks.sum(mine.settled);
}

// Making every secret infrequent moves no count further than the sum of their surpluses. Repairs get as much again.
Count reach_of(const HidingProblem& problem, const ItemsetIndex& index) {
  constexpr Count least_reach = 16;
  Count surplus = 0;
  for (const Rule& rule : problem.sensitive) {
    surplus += std::max<Count>(0, index.count_of(rule.whole()) - problem.lowered.least_count() + 1);
  }
  return least_reach + 2 * surplus;
}

// A rare value that turned common would show which cells were replaced. A few rows more never stand out.
std::vector<Count> ceilings_of(const Ledger& ledger, const EditPolicy& policy, Count growth) {
  constexpr Count few_rows = 20;
  const TrackedItemsets& itemsets = ledger.itemsets;
  std::vector<Count> ceilings(itemsets.table.size(), std::numeric_limits<Count>::max());
  std::fill(ceilings.begin() + itemsets.bearers_end, ceilings.begin() + itemsets.guards_end,
            ledger.lowered.least_count() - 1);
  for (Entry entry = 0; policy.replaces() && entry < ceilings.size(); ++entry) {
    if (ledger[entry].size() > 1) continue;
    ceilings[entry] = std::min(ceilings[entry], growth * itemsets.table.counts[entry] + few_rows);
  }
  return ceilings;
}

}  // namespace

Ledger make_ledger(Runtime& runtime, const HidingProblem& problem, const EditPolicy& policy,
                   const std::vector<Rule>& kept, Depth depth) {
  std::vector<Rule> named = problem.sensitive;
  named.insert(named.end(), kept.begin(), kept.end());
  Ledger ledger{.itemsets = track_itemsets(runtime, problem, policy, named, depth.least_count),
                .stated = problem.stated,
                .lowered = problem.lowered};
  const ItemsetIndex index(ledger.itemsets.table);
  ledger.trie = SubsetTrie(ledger.itemsets.table);
  ledger.ceilings = ceilings_of(ledger, policy, depth.growth);
  ledger.reach = std::min(problem.data.rows.total_rows, depth.stretch * reach_of(problem, index));
  const RuleLister lister(ledger, index, !policy.insertable().empty());
  list_secrets(problem, index, lister, ledger);
  list_groups(runtime.ranks, problem.request, lister, ledger);
  for (const Rule& rule : kept) ledger.kept.push_back(tracked(index, rule));
  return ledger;
}

}  // namespace ruleveil::priced
