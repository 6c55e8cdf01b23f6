#include "hiding/verification.hpp"

#include <algorithm>
#include <set>

#include "hiding/patterns.hpp"
#include "hiding/renumbering.hpp"
#include "hiding/row_changes.hpp"
#include "hiding/rule_tally.hpp"
#include "hiding/unknowns.hpp"
#include "mining/counting.hpp"
#include "mining/frequent.hpp"
#include "mining/rule_budget.hpp"

namespace ruleveil {
namespace {

using CountsField = std::optional<RuleCounts> RuleFate::*;

bool holds(const std::optional<RuleCounts>& counts, const Thresholds& thresholds) {
  return counts && thresholds.holds(*counts);
}

ItemsetTable mine_lowered(Runtime& runtime, const Database& database, const Criteria& criteria) {
  check_patterns(criteria.secrets, criteria.limits);
  check_patterns(criteria.keep, criteria.limits);
  const Thresholds lowered = criteria.thresholds.for_rows(database.rows.total_rows).lowered_by(criteria.margin);
  return mine_frequent(runtime, database.rows, database.dictionary.size(), lowered.least_count(), criteria.limits);
}

// Adds the rules that the pattern names on this side to the fate's, which are sorted.
void add_named_rules(PatternFate& fate, const MinedSide& side, const MinedSide& data) {
  const auto known = Count(fate.rules.size());
  for (Rule& rule : rules_named_by({&fate.pattern, 1}, side.frequent, side.thresholds)) {
    if (std::ranges::binary_search(fate.rules.begin(), fate.rules.begin() + known, rule, {}, &RuleFate::rule)) continue;
    const auto before = data.counts_of(rule);
    fate.rules.push_back({std::move(rule), before});
  }
}

std::vector<Rule> carried(const std::vector<RuleFate*>& fates, const Dictionary& from, const Dictionary& to) {
  const Renumbering renumbering(from, to);
  std::vector<Rule> rules;
  rules.reserve(fates.size());
  for (const RuleFate* fate : fates) renumbering.apply(rules.emplace_back(fate->rule));
  return rules;
}

// Counts the rules, whose items `names` numbers, in the rows themselves: no limit on length can hide one from this.
void count_directly(const Communicator& ranks, const Database& database, const Dictionary& names,
                    const std::vector<RuleFate*>& fates, CountsField field) {
  const auto counts = count_rules(ranks, database.rows, carried(fates, names, database.dictionary));
  for (std::size_t index = 0; index < fates.size(); ++index) fates[index]->*field = counts[index];
}

void count_with_unknowns(const Communicator& ranks, const Readings& release, const Dictionary& names,
                         const std::vector<RuleFate*>& fates) {
  const auto ranges = count_ranges(ranks, release, carried(fates, names, release.certain.dictionary));
  for (std::size_t index = 0; index < fates.size(); ++index) {
    fates[index]->after = ranges[index].least;
    fates[index]->utmost = ranges[index].most;
  }
}

// The data's itemsets among the names of both databases. They are copied only if the release has names of its own.
class WidenedItemsets {
 public:
  WidenedItemsets(const ItemsetIndex& frequent, const Dictionary& from, const Dictionary& to) : original_(frequent) {
    if (from.size() == to.size()) return;
    table_ = frequent.table();
    Renumbering(from, to).apply(table_.items);
    index_.emplace(table_);
  }
  const ItemsetIndex& frequent() const { return index_ ? *index_ : original_; }

 private:
  const ItemsetIndex& original_;
  ItemsetTable table_;
  std::optional<ItemsetIndex> index_;
};

std::vector<RuleFate*> rules_of(std::vector<PatternFate>& secrets, std::vector<PatternFate>& keep) {
  std::vector<RuleFate*> rules;
  for (auto* list : {&secrets, &keep}) {
    for (PatternFate& fate : *list) {
      for (RuleFate& rule : fate.rules) rules.push_back(&rule);
    }
  }
  return rules;
}

std::vector<PatternFate> renumbered(std::vector<PatternFate> fates, const Renumbering& renumbering) {
  for (PatternFate& fate : fates) {
    renumbering.apply(fate.pattern.named);
    for (RuleFate& rule : fate.rules) renumbering.apply(rule.rule);
  }
  return fates;
}

std::vector<Count> idle_lines(const std::vector<PatternFate>& fates, const Thresholds& thresholds) {
  std::vector<Count> lines;
  for (const PatternFate& fate : fates) {
    if (std::ranges::any_of(fate.rules, [&](const RuleFate& rule) { return holds(rule.before, thresholds); })) continue;
    lines.push_back(fate.pattern.line);
  }
  return lines;
}

std::vector<Count> broken_lines(const std::vector<PatternFate>& fates, const Thresholds& thresholds) {
  std::vector<Count> lines;
  for (const PatternFate& fate : fates) {
    if (std::ranges::all_of(fate.rules, [&](const RuleFate& rule) { return holds(rule.after, thresholds); })) continue;
    lines.push_back(fate.pattern.line);
  }
  return lines;
}

// A rule that several lines name counts once.
void count_secrets(Verdict& verdict) {
  const Thresholds lowered = verdict.release_stated.lowered_by(verdict.margin);
  std::set<Rule> seen;
  for (PatternFate& fate : verdict.secrets) {
    std::ranges::stable_sort(fate.rules, std::greater(), [&](const RuleFate& rule) {
      return double(rule.after->whole) / double(verdict.release_stated.needed(rule.after->antecedent));
    });
    for (const RuleFate& rule : fate.rules) {
      if (!seen.insert(rule.rule).second) continue;
      const bool visible = holds(rule.after, verdict.release_stated);
      verdict.held += Count(holds(rule.before, verdict.stated));
      verdict.visible += Count(visible);
      verdict.within_margin += Count(!visible && holds(rule.after, lowered));
    }
  }
}

}  // namespace

Baseline::Baseline(Runtime& runtime, const Database& data, Criteria criteria)
    : criteria_(std::move(criteria)),
      dictionary_(data.dictionary),
      rows_(data.rows.total_rows),
      occurrences_(runtime.ranks.sum(Count(data.rows.items.size()))),
      stated_(criteria_.thresholds.for_rows(rows_)),
      table_(mine_lowered(runtime, data, criteria_)),
      frequent_(table_) {
  RuleBudget{frequent_, stated_, criteria_.limits}.check(runtime.ranks);
  const auto fates = [&](const std::vector<RulePattern>& patterns, const MinedSide& side) {
    std::vector<PatternFate> result;
    for (const RulePattern& pattern : patterns) add_named_rules(result.emplace_back(PatternFate{pattern}), side, side);
    return result;
  };
  secrets_ = fates(criteria_.secrets, {frequent_, stated_.lowered_by(criteria_.margin)});
  keep_ = fates(criteria_.keep, {frequent_, stated_});
  std::vector<RuleFate*> unmined = rules_of(secrets_, keep_);
  std::erase_if(unmined, [](const RuleFate* rule) { return rule->before.has_value(); });
  count_directly(runtime.ranks, data, dictionary_, unmined, &RuleFate::before);
}

Itemset Baseline::items_at_stake() const {
  Itemset items;
  for (const PatternFate& secret : secrets_) {
    for (const RuleFate& fate : secret.rules) {
      if (holds(fate.before, stated_.lowered_by(criteria_.margin))) items = united(items, fate.rule.whole());
    }
  }
  return items;
}

std::vector<Count> Baseline::idle_secrets() const { return idle_lines(secrets_, stated_); }

std::vector<Count> Baseline::idle_keeps() const { return idle_lines(keep_, stated_); }

Verdict Baseline::judge(Runtime& runtime, const Database& release, RowChanges changes) const {
  const Communicator& ranks = runtime.ranks;
  const std::optional<Readings> readings = readings_of(release, dictionary_);
  const Database& known = readings ? readings->certain : release;
  Verdict verdict{.dictionary = joined(dictionary_, known.dictionary),
                  .rows = rows_,
                  .release_rows = known.rows.total_rows,
                  .occurrences = occurrences_,
                  .stated = stated_,
                  .release_stated = criteria_.thresholds.for_rows(known.rows.total_rows),
                  .margin = criteria_.margin,
                  .changes = std::move(changes)};
  ItemsetTable table = mine_lowered(runtime, known, criteria_);
  std::vector<Count> possible = readings ? recount(ranks, readings->possible, table) : std::vector<Count>();
  Renumbering(known.dictionary, verdict.dictionary).apply(table.items);
  const ItemsetIndex frequent(table);
  const MinedSide after{frequent, verdict.release_stated, std::move(possible)};
  const WidenedItemsets data_itemsets(frequent_, dictionary_, verdict.dictionary);
  const MinedSide before{data_itemsets.frequent(), stated_};

  const Renumbering from_data(dictionary_, verdict.dictionary);
  Criteria criteria = criteria_;
  for (RulePattern& secret : criteria.secrets) from_data.apply(secret.named);
  verdict.tally = tally_rules(ranks, before, after, verdict.dictionary.size(), criteria);

  verdict.secrets = renumbered(secrets_, from_data);
  const MinedSide after_lowered{frequent, verdict.release_stated.lowered_by(verdict.margin)};
  for (PatternFate& fate : verdict.secrets) add_named_rules(fate, after_lowered, before);
  std::vector<PatternFate> keep = renumbered(keep_, from_data);
  std::vector<RuleFate*> counted = rules_of(verdict.secrets, keep);
  for (RuleFate& rule : verdict.tally.lost_examples) {
    if (!rule.after) counted.push_back(&rule);
  }
  if (readings) {
    count_with_unknowns(ranks, *readings, verdict.dictionary, counted);
  } else {
    count_directly(ranks, release, verdict.dictionary, counted, &RuleFate::after);
  }
  count_secrets(verdict);
  verdict.broken_keeps = broken_lines(keep, verdict.release_stated);
  return verdict;
}

Verdict verify_release(Runtime& runtime, const Database& data, const Database& release, const Criteria& criteria) {
  return Baseline(runtime, data, criteria).judge(runtime, release, compare_rows(runtime.ranks, data, release));
}

}  // namespace ruleveil
