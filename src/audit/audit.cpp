#include "audit/audit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "audit/halves.hpp"
#include "audit/like_depths.hpp"
#include "audit/marks.hpp"
#include "audit/prediction.hpp"
#include "audit/short_rows.hpp"
#include "hiding/demand.hpp"
#include "hiding/erasure.hpp"
#include "hiding/renumbering.hpp"
#include "hiding/unknowns.hpp"
#include "mining/counting.hpp"

namespace ruleveil {
namespace {

constexpr std::size_t most_rules_of_pattern = 10;
constexpr std::size_t most_edited_items = 64;
constexpr double no_score = -std::numeric_limits<double>::infinity();
// The depths that `hide` draws, and a little more for the rounding to whole rows.
constexpr double least_usual_depth = 1;
constexpr double greatest_usual_depth = 3.3;

// Gives the database a dictionary that has all its names.
void widen(Database& database, const Dictionary& names) {
  Renumbering(database.dictionary, names).apply(database.rows.items);
  if (database.is_table()) {
    std::vector<std::uint32_t> of_item(names.size(), no_item);
    for (Item item = 0; item < database.dictionary.size(); ++item) {
      of_item[*names.find(database.dictionary.name(item))] = database.columns.of_item[item];
    }
    database.columns.of_item = std::move(of_item);
  }
  database.dictionary = names;
}

// A value that only the release has still fills its cell.
void add_new_values(Columns& columns, const Columns& release) {
  for (std::size_t item = 0; item < std::min(columns.of_item.size(), release.of_item.size()); ++item) {
    if (columns.of_item[item] != no_item || release.of_item[item] == no_item) continue;
    const auto name = std::ranges::find(columns.names, release.names[release.of_item[item]]);
    columns.of_item[item] = std::uint32_t(name - columns.names.begin());
  }
}

// Takes the unknown cells out of the release.
std::optional<Mark> skip_unknowns(const Communicator& ranks, Database& release, const Dictionary& original) {
  std::optional<Readings> readings = readings_of(release, original);
  if (!readings) return std::nullopt;
  Count rows = 0;
  for (Count row = 0; row < release.rows.size(); ++row) {
    rows += Count(release.rows[row].size() > readings->certain.rows[row].size());
  }
  release = std::move(readings->certain);
  return Mark{.kind = Mark::Kind::unknown, .after = ranks.sum(rows)};
}

// Leaves both databases with these names, and the release without unknown cells.
std::vector<Mark> widen_and_find_marks(const Communicator& ranks, Database& data, Database& release,
                                       const Dictionary& names) {
  const std::optional<Mark> unknowns = skip_unknowns(ranks, release, data.dictionary);
  widen(data, names);
  widen(release, names);
  add_new_values(data.columns, release.columns);
  // The gaps that unknowns leave would be the same mark again.
  return unknowns ? std::vector{*unknowns} : find_marks(ranks, data, release);
}

// The rule as it is written or, for a pattern, its matches with the most rows in the data.
std::vector<Rule> rules_to_audit(const PatternFate& secret, const Thresholds& stated) {
  const RulePattern& pattern = secret.pattern;
  if (!pattern.has_star()) return {pattern.named};
  std::vector<std::pair<Count, Rule>> matches;
  for (const RuleFate& fate : secret.rules) {
    if (!fate.before || !stated.holds(*fate.before)) continue;
    if (!pattern.matches_as_written(fate.rule.antecedent, fate.rule.consequent)) continue;
    matches.emplace_back(-fate.before->whole, fate.rule);
  }
  std::ranges::sort(matches);
  matches.resize(std::min(matches.size(), most_rules_of_pattern));
  std::vector<Rule> rules;
  rules.reserve(matches.size());
  for (auto& match : matches) rules.push_back(std::move(match.second));
  return rules;
}

void count_audited(const Communicator& ranks, const Partition& rows, std::vector<AuditedRule>& rules,
                   Contingency AuditedRule::*field) {
  std::vector<Itemset> parts;
  for (const AuditedRule& audited : rules) {
    parts.insert(parts.end(), {audited.rule.whole(), audited.rule.antecedent, audited.rule.consequent});
  }
  const std::vector<Count> counts = count_itemsets(ranks, rows, parts);
  for (std::size_t index = 0; index < rules.size(); ++index) {
    rules[index].*field = {counts[3 * index], counts[3 * index + 1], counts[3 * index + 2], rows.total_rows};
  }
}

void measure_associations(const Communicator& ranks, const Database& release, Criteria criteria,
                          std::vector<AuditedRule>& rules) {
  const bool covers_telling = std::ranges::any_of(criteria.secrets, &RulePattern::covers_telling);
  criteria.secrets.clear();
  for (const AuditedRule& audited : rules)
    criteria.secrets.push_back({.named = audited.rule, .covers_telling = covers_telling});
  const ErasureBaseline ties(ranks, release, criteria);
  for (std::size_t tie = 0; tie < rules.size(); ++tie)
    rules[tie].is_still_associated = ties.in_data(tie) > erased_within;
}

// The most edited items and, since a release whose rows were shuffled does not show those, the secrets' own.
Itemset edited_items(const Audit& audit, const Verdict& verdict) {
  Itemset items;
  for (const EditedItem& edited : verdict.changes.items) {
    const std::optional<Item> item = verdict.dictionary.find(edited.name);
    if (item && items.size() < most_edited_items / 2) items = united(items, {&*item, 1});
  }
  for (const AuditedRule& audited : audit.rules) {
    if (items.size() < most_edited_items) items = united(items, audited.rule.whole());
  }
  return items;
}

// `scores` has one for each of the `wholes`, or none. The higher, the more suspect.
void rank_by_score(Audit& audit, Suspicion suspicion, const ItemsetIndex& itemsets, std::span<const Count> wholes,
                   std::span<const double> scores) {
  if (scores.empty()) return;
  std::vector<double> sorted(scores.begin(), scores.end());
  std::ranges::sort(sorted);
  for (AuditedRule& audited : audit.rules) {
    const std::optional<Count> whole = itemsets.find(audited.rule.whole());
    if (!whole || !std::ranges::binary_search(wholes, *whole)) continue;
    const double score = scores[std::ranges::lower_bound(wholes, *whole) - wholes.begin()];
    if (score == no_score) continue;
    const Count rank = sorted.end() - std::ranges::lower_bound(sorted, score);
    audited.standings[suspicion] = Standing{rank, score, score > 0 && rank <= audit.guesses()};
  }
}

void search_near_misses(Runtime& runtime, Audit& audit, const Database& release, const Thresholds& stated,
                        const MiningLimits& limits, const NearMissBudget& budget) {
  Count longest = 0;
  for (const AuditedRule& audited : audit.rules) longest = std::max(longest, Count(audited.rule.whole().size()));
  const std::optional<DeepItemsets> deep = mine_below_thresholds(runtime, release, stated, limits, longest, budget);
  if (!deep) return;
  const ItemsetIndex itemsets(deep->table);
  const std::vector<NearMiss> misses = list_near_misses(itemsets, stated, deep->extent.reach, limits.max_consequent);
  std::vector<Count> wholes;
  std::vector<double> dents;
  std::vector<double> at_usual_depth;
  for (const NearMiss& miss : misses) {
    if (wholes.empty() || wholes.back() != miss.whole) {
      wholes.push_back(miss.whole);
      dents.push_back(dent_of(itemsets, miss.whole).value_or(no_score));
      at_usual_depth.push_back(no_score);
    }
    const double depth = depth_of(miss.counts, stated, release.rows.total_rows);
    if (depth < least_usual_depth || depth > greatest_usual_depth) continue;
    // Most near misses are short of support, so one in many rows has few neighbours.
    const double frequency = std::log2(std::max(1.0, double(miss.counts.whole) / double(stated.min_count)));
    at_usual_depth.back() = frequency + (dents.back() == no_score ? 0 : dents.back());
  }
  audit.search = deep->extent;
  audit.search->itemsets = Count(wholes.size());

  rank_by_depth(audit, itemsets, misses, stated, release.rows.total_rows);
  rank_by_score(audit, Suspicion::dent, itemsets, wholes, dents);
  rank_by_score(audit, Suspicion::usual_depth, itemsets, wholes, at_usual_depth);
  if (!release.is_table()) {
    rank_by_score(audit, Suspicion::short_rows, itemsets, wholes,
                  lack_in_short_rows(runtime.ranks, release, deep->table, wholes, stated.min_count));
  }
  for (AuditedRule& audited : audit.rules) {
    audited.prediction = predict(itemsets, release.dictionary.size(), stated, audited);
  }
}

}  // namespace

Audit audit_release(Runtime& runtime, Database data, Database release, const Criteria& criteria, const Verdict& verdict,
                    const NearMissBudget& budget) {
  const Communicator& ranks = runtime.ranks;
  runtime.begin_phase("look for marks");
  Audit audit;
  audit.marks = widen_and_find_marks(ranks, data, release, verdict.dictionary);
  for (const PatternFate& secret : verdict.secrets) {
    for (Rule& rule : rules_to_audit(secret, verdict.stated)) {
      audit.rules.push_back({secret.pattern.line, std::move(rule)});
    }
  }
  count_audited(ranks, data.rows, audit.rules, &AuditedRule::before);
  count_audited(ranks, release.rows, audit.rules, &AuditedRule::after);
  for (AuditedRule& audited : audit.rules) {
    const RuleCounts counts{audited.after.whole, audited.after.antecedent};
    audited.depth = depth_of(counts, verdict.release_stated, verdict.release_rows);
    audited.chance_in_half = chance_in_half(counts, verdict.release_rows, criteria.thresholds);
  }
  if (!audit.rules.empty()) measure_associations(ranks, release, criteria, audit.rules);
  audit.new_combinations = find_new_combinations(ranks, data, release, edited_items(audit, verdict));
  data = {};

  if (criteria.erase) return audit;  // such secrets are put among the ties of chance, not below the thresholds
  runtime.begin_phase("search the near misses");
  search_near_misses(runtime, audit, release, verdict.release_stated, criteria.limits, budget);
  return audit;
}

std::vector<Mark> marks_of(const Communicator& ranks, Database data, Database release) {
  const Dictionary names = joined(data.dictionary, release.dictionary);
  return widen_and_find_marks(ranks, data, release, names);
}

}  // namespace ruleveil
