#include "hiding/verification.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "hiding/erasure.hpp"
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

ItemsetTable mine_stated(Runtime& runtime, const Database& database, const Criteria& criteria) {
  if (!criteria.erase) check_patterns(criteria.secrets, criteria.limits);
  check_patterns(criteria.keep, criteria.limits);
  const Count min_count = criteria.thresholds.for_rows(database.rows.total_rows).min_count;
  return mine_frequent(runtime, database.rows, database.dictionary.size(), min_count, criteria.limits);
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

std::vector<RuleFate*> uncounted_rules(std::vector<PatternFate>& fates, CountsField field) {
  std::vector<RuleFate*> rules;
  for (PatternFate& fate : fates) {
    for (RuleFate& rule : fate.rules) {
      if (!(rule.*field)) rules.push_back(&rule);
    }
  }
  return rules;
}

std::vector<PatternFate> renumbered(std::vector<PatternFate> fates, const Renumbering& renumbering) {
  for (PatternFate& fate : fates) {
    renumbering.apply(fate.pattern);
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

// A rule to keep, and any rule that holds wherever it does, cannot be hidden. If that only tells a secret, the owner's
// wish to keep it comes first.
void spare_kept_rules(const std::vector<PatternFate>& keep, std::vector<RulePattern>& secrets) {
  for (RulePattern& secret : secrets) {
    const Itemset named = secret.named.whole();
    for (const PatternFate& fate : secret.covers_telling ? keep : std::vector<PatternFate>()) {
      for (const RuleFate& kept : fate.rules) {
        const auto implies_right_side = [&](const Itemset& side) { return contains_all(kept.rule.consequent, side); };
        if (contains_all(kept.rule.whole(), named) &&
            (implies_right_side(secret.named.consequent) || implies_right_side(secret.named.antecedent))) {
          secret.spared.push_back(kept.rule);
        }
      }
    }
  }
}

// For each secret, the rule that it names and a sample of the others that are exposed in the data.
std::vector<PatternFate> fates_in_data(const std::vector<RulePattern>& secrets, const std::vector<SecretRule>& rules) {
  const std::size_t most_listed = std::max<std::size_t>(16, 16'000 / std::max<std::size_t>(1, secrets.size()));
  std::vector<PatternFate> fates;
  fates.reserve(secrets.size());
  for (const RulePattern& secret : secrets) fates.push_back({secret});
  for (const SecretRule& found : rules) {
    PatternFate& fate = fates[found.secret];
    if (!found.is_exposed() && (fate.pattern.has_star() || found.rule != fate.pattern.named)) continue;
    ++fate.matched;
    if (fate.rules.size() < most_listed) fate.rules.push_back({found.rule, found.counts});
  }
  return fates;
}

// The rules that the secrets cover in a release, in the items of `names`.
std::vector<SecretRule> secret_rules_in(const Communicator& ranks, const Database& release, const Partition* possible,
                                        Criteria criteria, const Dictionary& names) {
  const Renumbering to_release(names, release.dictionary);
  for (RulePattern& secret : criteria.secrets) to_release.apply(secret);
  std::vector<SecretRule> rules = find_secret_rules(ranks, release, criteria);
  std::erase_if(rules, [](const SecretRule& found) { return found.counts.whole == 0; });
  if (possible != nullptr) {
    const std::vector<RuleCounts> counts = count_secret_rules(ranks, *possible, rules);
    for (std::size_t place = 0; place < rules.size(); ++place)
      rules[place].counts.antecedent = counts[place].antecedent;
  }
  const Renumbering from_release(release.dictionary, names);
  for (SecretRule& found : rules) from_release.apply(found.rule);
  return rules;
}

// Marks the rules that are exposed in the release, and lists those that the data did not show.
void mark_exposed(const std::vector<SecretRule>& rules, const MinedSide& data, std::vector<PatternFate>& fates) {
  std::vector<std::size_t> listed;
  for (PatternFate& fate : fates) {
    std::ranges::sort(fate.rules, {}, &RuleFate::rule);
    listed.push_back(fate.rules.size());
  }
  for (const SecretRule& found : rules) {
    if (!found.is_exposed()) continue;
    PatternFate& fate = fates[found.secret];
    const auto known = std::span(fate.rules).first(listed[found.secret]);
    const auto place = std::ranges::lower_bound(known, found.rule, {}, &RuleFate::rule);
    if (place != known.end() && place->rule == found.rule) {
      place->is_exposed = true;
    } else {
      fate.rules.push_back({.rule = found.rule, .before = data.counts_of(found.rule), .is_exposed = true});
      fate.matched = std::max(fate.matched, std::ssize(fate.rules));
    }
  }
}

// The tally has the rules within the limits on length. A rule that several lines cover counts once.
void count_secrets(const MiningLimits& limits, Verdict& verdict) {
  verdict.held = verdict.tally.sensitive;
  verdict.visible = verdict.tally.release_sensitive;
  std::set<Rule> too_long;
  std::set<Rule> too_near;
  for (PatternFate& fate : verdict.secrets) {
    std::ranges::stable_sort(fate.rules, {}, [&](const RuleFate& rule) {
      return std::tuple(!rule.is_exposed, depth_of(*rule.after, verdict.release_stated, verdict.release_rows));
    });
    for (const RuleFate& rule : fate.rules) {
      const bool is_visible = holds(rule.after, verdict.release_stated);
      if (rule.is_exposed && !is_visible) too_near.insert(rule.rule);
      const Count right = std::ssize(rule.rule.consequent);
      if (right <= limits.max_consequent && right + std::ssize(rule.rule.antecedent) <= limits.max_length) continue;
      if (!too_long.insert(rule.rule).second) continue;
      verdict.held += Count(holds(rule.before, verdict.stated));
      verdict.visible += Count(is_visible);
    }
  }
  verdict.within_margin = std::ssize(too_near);
}

}  // namespace

Baseline::Baseline(Runtime& runtime, const Database& data, Criteria criteria)
    : criteria_(std::move(criteria)),
      dictionary_(data.dictionary),
      rows_(data.rows.total_rows),
      occurrences_(runtime.ranks.sum(Count(data.rows.items.size()))),
      stated_(criteria_.thresholds.for_rows(rows_)),
      table_(mine_stated(runtime, data, criteria_)),
      frequent_(table_) {
  RuleBudget{
      .frequent = frequent_, .thresholds = stated_, .limits = criteria_.limits, .seconds = criteria_.time_limit_seconds}
      .check(runtime.ranks);
  const MinedSide side{frequent_, stated_};
  for (const RulePattern& pattern : criteria_.keep) {
    PatternFate& fate = keep_.emplace_back(PatternFate{pattern});
    for (const Rule& rule : rules_named_by({&pattern, 1}, frequent_, stated_)) {
      fate.rules.push_back({rule, side.counts_of(rule)});
    }
  }
  count_directly(runtime.ranks, data, dictionary_, uncounted_rules(keep_, &RuleFate::before), &RuleFate::before);
  if (criteria_.erase) {
    erasure_ = std::make_shared<ErasureBaseline>(runtime.ranks, data, criteria_);
  } else {
    spare_kept_rules(keep_, criteria_.secrets);
    criteria_.is_deep_already = find_deep_secrets(runtime.ranks, data, criteria_);
    secret_rules_ = find_secret_rules(runtime.ranks, data, criteria_, {.may_demand_rarity = true});
  }
  impact_meter_ = impact_meter_for(runtime.ranks, data, criteria_);
}

void Baseline::draw_depths(const Communicator& ranks, const Database& data, std::uint64_t key) {
  if (criteria_.depth_key == key) return;
  criteria_.depth_key = key;
  secret_rules_ = find_secret_rules(ranks, data, criteria_, {.may_demand_rarity = true});
}

bool Baseline::has_rule_to_hide() const {
  if (erasure_) return std::ranges::any_of(erasure_->families(), &TieFamily::is_exposed_in_data);
  return std::ranges::any_of(secret_rules_, &SecretRule::is_exposed);
}

std::vector<Count> Baseline::spared_keeps() const {
  std::set<Rule> spared;
  for (const RulePattern& secret : criteria_.secrets) spared.insert(secret.spared.begin(), secret.spared.end());
  std::vector<Count> lines;
  for (const PatternFate& fate : keep_) {
    const auto is_spared = [&](const RuleFate& kept) { return spared.contains(kept.rule); };
    if (std::ranges::any_of(fate.rules, is_spared)) lines.push_back(fate.pattern.line);
  }
  return lines;
}

std::vector<Count> Baseline::idle_secrets() const {
  std::set<Count> lines;
  for (const RulePattern& secret : criteria_.secrets) lines.insert(secret.line);
  for (const SecretRule& found : secret_rules_) {
    if (stated_.holds(found.counts)) lines.erase(criteria_.secrets[found.secret].line);
  }
  for (const TieFamily& family : erasure_ ? erasure_->families() : std::span<const TieFamily>()) {
    if (family.is_exposed_in_data) lines.erase(family.line);
  }
  return {lines.begin(), lines.end()};
}

std::vector<Count> Baseline::idle_keeps() const { return idle_lines(keep_, stated_); }

Verdict Baseline::judge(Runtime& runtime, const Database& release, RowChanges changes, Unknowns unknowns) const {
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
                  .has_depths = criteria_.depth_key.has_value(),
                  .changes = std::move(changes)};
  if (criteria_.limits.max_length != MiningLimits::none && !erasure_ &&
      std::ranges::any_of(criteria_.secrets, &RulePattern::covers_telling)) {
    verdict.longest_covered = criteria_.limits.max_length;
  }
  ItemsetTable table = mine_stated(runtime, known, criteria_);
  std::vector<Count> possible = readings ? recount(ranks, readings->possible, table) : std::vector<Count>();
  Renumbering(known.dictionary, verdict.dictionary).apply(table.items);
  const ItemsetIndex frequent(table);
  const MinedSide after{frequent, verdict.release_stated, std::move(possible)};
  const WidenedItemsets data_itemsets(frequent_, dictionary_, verdict.dictionary);
  const MinedSide before{data_itemsets.frequent(), stated_};

  const Renumbering from_data(dictionary_, verdict.dictionary);
  Criteria criteria = criteria_;
  for (RulePattern& secret : criteria.secrets) from_data.apply(secret);
  verdict.tally = tally_rules(ranks, before, after, verdict.dictionary.size(), criteria);

  if (erasure_) {
    verdict.erasures = erasure_->judge(ranks, known, verdict.dictionary);
  } else {
    verdict.secrets = renumbered(fates_in_data(criteria_.secrets, secret_rules_), from_data);
    const Partition* doubtful = readings && unknowns == Unknowns::are_doubtful ? &readings->possible : nullptr;
    mark_exposed(secret_rules_in(ranks, known, doubtful, criteria, verdict.dictionary), before, verdict.secrets);
  }
  std::vector<PatternFate> keep = renumbered(keep_, from_data);
  std::vector<RuleFate*> counted = uncounted_rules(verdict.secrets, &RuleFate::after);
  std::ranges::copy(uncounted_rules(keep, &RuleFate::after), std::back_inserter(counted));
  for (RuleFate& rule : verdict.tally.lost_examples) {
    if (!rule.after) counted.push_back(&rule);
  }
  if (readings) {
    count_with_unknowns(ranks, *readings, verdict.dictionary, counted);
  } else {
    count_directly(ranks, release, verdict.dictionary, counted, &RuleFate::after);
  }
  if (!erasure_) count_secrets(criteria_.limits, verdict);
  verdict.broken_keeps = broken_lines(keep, verdict.release_stated);
  verdict.impact = impact_meter_(known, verdict);
  return verdict;
}

Verdict verify_release(Runtime& runtime, const Database& data, const Database& release, const Criteria& criteria) {
  return Baseline(runtime, data, criteria).judge(runtime, release, compare_rows(runtime.ranks, data, release));
}

}  // namespace ruleveil
