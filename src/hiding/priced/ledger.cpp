#include "hiding/priced/ledger.hpp"

#include <algorithm>

#include "hiding/priced/guards.hpp"
#include "hiding/priced/rules_at_risk.hpp"
#include "hiding/row_classes.hpp"
#include "hiding/secret_index.hpp"
#include "mining/counting.hpp"
#include "mining/frequent.hpp"

namespace ruleveil::priced {
namespace {

using Uses = std::vector<std::pair<Entry, std::uint32_t>>;

Count debt_of(const SecretRule& secret) { return secret.demand.rows_owed(secret.counts); }

// Nothing if that would make the table much larger.
std::optional<ItemsetTable> mined_deeper(const Communicator& ranks, const HidingProblem& problem, double depth) {
  const Count min_count = std::max<Count>(1, Count(depth * double(problem.stated.min_count)));
  MiningLimits limits = problem.request.limits;
  limits.max_itemsets = std::min(limits.max_itemsets, 50'000 + 3 * problem.frequent.table().size());
  Progress silence;
  Runtime runtime(ranks, silence);
  try {
    return mine_frequent(runtime, problem.data.rows, problem.data.dictionary.size(), min_count, limits);
  } catch (const Error& error) {
    if (error.status() != ExitStatus::bad_input) throw;
    return std::nullopt;
  }
}

std::vector<SecretId> roots_of(const std::vector<SecretRule>& sensitive) {
  KeyTable wholes;
  std::vector<SecretId> deepest;  // by whole: its secret with the largest debt
  for (SecretId secret = 0; secret < sensitive.size(); ++secret) {
    if (!sensitive[secret].is_exposed()) continue;
    const std::uint32_t whole = wholes.insert(sensitive[secret].rule.whole());
    if (whole == deepest.size()) deepest.push_back(secret);
    if (debt_of(sensitive[secret]) > debt_of(sensitive[deepest[whole]])) deepest[whole] = secret;
  }
  // An itemset within another is a root of its own, but only those of the same secret make it a branch.
  const SubsetTrie trie(wholes.table);
  std::vector<SecretId> roots;
  std::vector<Entry> within;
  for (Entry whole = 0; whole < deepest.size(); ++whole) {
    within.clear();
    trie.find_within(wholes.table[whole], within);
    const auto is_trunk = [&](Entry other) {
      return other != whole && sensitive[deepest[other]].secret == sensitive[deepest[whole]].secret;
    };
    if (std::ranges::none_of(within, is_trunk)) roots.push_back(deepest[whole]);
  }
  std::ranges::stable_sort(roots, std::greater(), [&](SecretId secret) { return debt_of(sensitive[secret]); });
  return roots;
}

// Making every root rare moves no count further than the sum of their surpluses. Repairs get as much again.
Count reach_of(const HidingProblem& problem, const std::vector<SecretId>& roots, Room room) {
  constexpr Count least_reach = 16;
  Count surplus = room.further_rows;
  for (const SecretId root : roots) {
    surplus += problem.sensitive[root].counts.whole - problem.sensitive[root].demand.least_count() + 1;
  }
  const Count rows = problem.data.rows.total_rows;
  return std::min(rows, room.stretch * std::min(rows, least_reach + 2 * surplus));
}

// Numbers the itemsets that the ledger needs as they come up.
class LedgerBuilder {
 public:
  LedgerBuilder(const Communicator& ranks, const HidingProblem& problem, Ledger& ledger)
      : ranks_(ranks), problem_(problem), ledger_(ledger) {}

  void add_rules(RuleList& rules, const ItemsetTable& table) {
    std::vector<Entry> entries(table.size(), no_item);
    for (const RuleRun& run : rules.runs) entries[run.whole] = 0;
    for (const Entry antecedent : rules.antecedents) entries[antecedent] = 0;
    for (Entry place = 0; place < entries.size(); ++place) {
      if (entries[place] == 0) entries[place] = entry_of(table[place], table.counts[place]);
    }
    for (RuleRun& run : rules.runs) run.whole = entries[run.whole];
    for (Entry& antecedent : rules.antecedents) antecedent = entries[antecedent];
    ledger_.priced_entries = Entry(entries_.table.size());
  }

  void add_named_rules(const std::vector<Rule>& kept, const SearchSettings& settings) {
    for (const SecretRule& secret : problem_.sensitive) {
      ledger_.secrets.push_back({tracked(secret.rule, secret.counts), secret.demand, surest_victim(secret)});
    }
    if (kept.empty()) prefer_support(settings.rare_below);
    const std::vector<RuleCounts> counts = count_rules(ranks_, problem_.data.rows, kept);
    for (std::size_t place = 0; place < kept.size(); ++place)
      ledger_.kept.push_back(tracked(kept[place], counts[place]));
  }

  // A few edits say nothing by their rows' lengths, and the rows of a table are all alike in that.
  void add_spread(const SearchSettings& settings) {
    constexpr Count least_debt = 4;
    const bool is_wanted =
        problem_.request.margin.numerator > 0 && !problem_.data.is_table() && settings.spread_weight > 0;
    ItemsetTable wholes;
    for (const SecretId root : ledger_.roots) {
      const SecretRule& secret = problem_.sensitive[root];
      if (is_wanted && debt_of(secret) >= least_debt) wholes.append(secret.rule.whole(), debt_of(secret));
    }
    ledger_.lengths = LengthMarkers(problem_.data.dictionary.size(), wholes);
    const std::vector<Count> counts = ledger_.lengths.count_by_stratum(ranks_, problem_.data.rows);
    for (Count place = 0; place < wholes.size(); ++place) {
      const auto by_stratum = std::span(counts).subspan(place * LengthMarkers::strata, LengthMarkers::strata);
      for (Balance& balance : balances_of_lengths(by_stratum, wholes.counts[place])) {
        for (Balance::Term& term : balance.terms) {
          term.entry =
              entry_of(united(wholes[place], Itemset{ledger_.lengths.marker(term.entry)}), by_stratum[term.entry]);
        }
        balance.allowed = settings.spread_errors;
        balance.weight = settings.spread_weight;
        ledger_.balances.push_back(std::move(balance));
      }
    }
  }

  void add_watched(const ItemsetTable& watched) {
    for (Count place = 0; place < watched.size(); ++place) entry_of(watched[place], watched.counts[place]);
  }

  // A rare value that turned common would show which cells were replaced. A few rows more never stand out.
  void add_ceilings(const ItemsetTable& guards, const Precedents& precedents, Count growth) {
    constexpr Count few_rows = 20;
    Count least_exposed = problem_.stated.min_count;
    for (const SecretRule& secret : problem_.sensitive) {
      if (!has_two_sides(problem_.secrets[secret.secret]))
        least_exposed = std::min(least_exposed, secret.demand.least_count());
    }
    // The rules over an erased secret's items are no side effects.
    const SecretIndex erased(problem_.request.erase ? problem_.secrets : std::span<const RulePattern>(),
                             problem_.data.dictionary.size());
    std::vector<const RulePattern*> within;
    for (Count guard = 0; guard < guards.size(); ++guard) {
      erased.find_within(guards[guard], within);
      if (!within.empty()) continue;
      const Count count = guards.counts[guard];
      limit(entry_of(guards[guard], count), (count < least_exposed ? least_exposed : problem_.stated.min_count) - 1);
    }
    for (const Item value : precedents.values()) {
      limit(entry_of({&value, 1}, precedents.count_of(value)), growth * precedents.count_of(value) + few_rows);
    }
  }

  void finish(const RuleList& rules, const EditableItems& editable) {
    const auto size = Entry(entries_.table.size());
    ledger_.itemsets = std::move(entries_.table);
    ledger_.effects = EffectFinder(ledger_.itemsets, editable.is_editable);
    ledger_.rules = RuleBlocks(rules, size);
    ledger_.is_sample = rules.is_sample;
    for (const Count count : ledger_.itemsets.counts)
      ledger_.itemsets_of_row += double(count) / double(problem_.data.rows.total_rows);
    if (!ledger_.ceilings.empty()) ledger_.ceilings.resize(size, no_ceiling);
    Uses uses;
    for (SecretId secret = 0; secret < ledger_.secrets.size(); ++secret) {
      uses.emplace_back(ledger_.secrets[secret].rule.whole, secret);
      uses.emplace_back(ledger_.secrets[secret].rule.antecedent, secret);
    }
    ledger_.secrets_of_entry = Lists(size, uses);
    uses.clear();
    for (std::uint32_t balance = 0; balance < ledger_.balances.size(); ++balance) {
      for (const Balance::Term& term : ledger_.balances[balance].terms) uses.emplace_back(term.entry, balance);
    }
    ledger_.balances_of_entry = Lists(size, uses);
  }

 private:
  static constexpr Count no_ceiling = std::numeric_limits<Count>::max();

  // A frequent itemset that just misses the confidence stands out, while rare itemsets are many. In a table there may
  // be too few replacements for this.
  void prefer_support(double rare_below) {
    if (problem_.request.margin.numerator == 0 || !problem_.columns.names.empty()) return;
    for (const SecretId root : ledger_.roots) {
      const SecretRule& secret = problem_.sensitive[root];
      if (!secret.is_exposed() || double(secret.counts.whole) >= rare_below * double(problem_.stated.min_count))
        continue;
      ledger_.secrets[root].demand = secret.demand.by_support_alone();
    }
  }

  // An item that its line names is in all the rules of that line, so its going raises none of them.
  Item surest_victim(const SecretRule& secret) const {
    const Itemset named = problem_.secrets[secret.secret].named.whole();
    const Itemset open = without(secret.rule.whole(), problem_.request.frozen);
    if (open.empty()) return no_item;
    return std::ranges::max(
        open, {}, [&](Item item) { return std::pair(contains(named, item), contains(secret.rule.consequent, item)); });
  }
  Entry entry_of(ItemSpan itemset, Count count) {
    const Entry entry = entries_.insert(itemset);
    entries_.table.counts[entry] = count;
    return entry;
  }
  TrackedRule tracked(const Rule& rule, RuleCounts counts) {
    return {entry_of(rule.whole(), counts.whole), entry_of(rule.antecedent, counts.antecedent)};
  }
  void limit(Entry entry, Count ceiling) {
    ledger_.ceilings.resize(entries_.table.size(), no_ceiling);
    ledger_.ceilings[entry] = std::min(ledger_.ceilings[entry], ceiling);
  }

  const Communicator& ranks_;
  const HidingProblem& problem_;
  Ledger& ledger_;
  KeyTable entries_;
};

}  // namespace

std::size_t Ledger::bytes() const {
  constexpr std::size_t bytes_of_entry = 56;  // its count, its ceiling and its places in the lists
  return itemsets.items.size() * sizeof(Item) + itemsets.size() * bytes_of_entry + effects.bytes() +
         2 * rules.antecedents.size() * sizeof(RuleBlocks::Entries) + rules.blocks.size() * sizeof(RuleBlocks::Block) +
         secrets.size() * sizeof(TrackedSecret);
}

Ledger make_ledger(const Communicator& ranks, const HidingProblem& problem, const EditableItems& editable,
                   const std::vector<Rule>& kept, const SearchSettings& settings, Room room,
                   const std::function<void()>& between_steps) {
  Ledger ledger{.stated = problem.stated, .roots = roots_of(problem.sensitive)};
  ledger.reach = reach_of(problem, ledger.roots, room);
  const auto deeper = editable.insertable.empty() ? std::nullopt : mined_deeper(ranks, problem, room.depth);
  const auto deeper_index = deeper ? std::optional<ItemsetIndex>(*deeper) : std::nullopt;
  const ItemsetIndex& itemsets = deeper ? *deeper_index : problem.frequent;
  between_steps();

  LedgerBuilder builder(ranks, problem, ledger);
  RuleList rules = list_rules_at_risk(ranks, problem, itemsets, editable, ledger.reach, settings);
  builder.add_rules(rules, itemsets.table());
  builder.add_named_rules(kept, settings);
  builder.add_spread(settings);
  if (room.watched != nullptr) builder.add_watched(*room.watched);
  between_steps();
  builder.add_ceilings(
      find_guards(ranks, problem, itemsets, editable, ledger.reach, room.has_guards ? settings.guards : 0),
      editable.precedents, settings.growth);
  builder.finish(rules, editable);
  between_steps();
  return ledger;
}

}  // namespace ruleveil::priced
