#include "hiding/impact_baseline.hpp"

#include <algorithm>
#include <numeric>

#include "hiding/impact_shares.hpp"
#include "hiding/impact_tables.hpp"
#include "hiding/impact_ties.hpp"
#include "hiding/impact_totals.hpp"
#include "hiding/secret_rules.hpp"
#include "parallel/rows.hpp"

namespace ruleveil {
namespace {

constexpr Count least_group_rows = 20;

// The items that are in at least so many rows, the commonest first.
std::vector<Item> commonest_items(const std::vector<Count>& counts, Count least) {
  std::vector<Item> items;
  for (Item item = 0; item < counts.size(); ++item) {
    if (counts[item] >= least) items.push_back(item);
  }
  std::ranges::stable_sort(items, std::greater(), [&](Item item) { return counts[item]; });
  return items;
}

// Where each item of `from` is in `to`, which has them all.
std::vector<Item> places_in(const Dictionary& from, const Dictionary& to) {
  std::vector<Item> places(from.size());
  std::iota(places.begin(), places.end(), 0);
  Renumbering(from, to).apply(places);
  return places;
}

std::vector<double> totals_among(const Dictionary& from, const Dictionary& to, const std::vector<Count>& counts) {
  const std::vector<Item> places = places_in(from, to);
  std::vector<double> totals(to.size());
  for (Item item = 0; item < places.size(); ++item) totals[places[item]] = double(counts[item]);
  return totals;
}

std::optional<double> lift_if_any(const Contingency& counts) {
  return counts.antecedent > 0 && counts.consequent > 0 ? std::optional(lift_of(counts)) : std::nullopt;
}

class ImpactBaseline {
 public:
  ImpactBaseline(const Communicator& ranks, const Database& data, const Criteria& criteria)
      : ImpactBaseline(ranks, data, criteria, ItemsetCounter(ranks, data.dictionary, data),
                       criteria.thresholds.for_rows(data.rows.total_rows).min_count) {}

  Impact measure(const Database& release, const Verdict& verdict) const {
    const ItemsetCounter counter(ranks_, names_, release);
    const Renumbering to_verdict(names_, verdict.dictionary);
    const std::vector<Count> counts = count_items(ranks_, release.rows, release.dictionary.size());
    Impact impact{.totals = compare_totals(verdict.dictionary, totals_among(names_, verdict.dictionary, counts_),
                                           totals_among(release.dictionary, verdict.dictionary, counts)),
                  .lost_keeps = lost_keeps(verdict, to_verdict),
                  .tables = tables_.shifts_in(counter),
                  .reversals = ties_.reversals_in(counter),
                  .table_coverage = tables_.coverage(),
                  .group_coverage = ties_.coverage()};
    for (Reversal& reversal : impact.reversals) {
      to_verdict.apply(reversal.sides);
      to_verdict.apply(std::span(&reversal.group, 1));
    }
    const std::vector<SecretTies::Tie> ties = ties_.ties_in(counter);
    for (const SecretTies::Tie& tie : ties) {
      impact.lifts.push_back({tie.line, tie.sides, lift_if_any(tie.before), lift_if_any(tie.after)});
      to_verdict.apply(impact.lifts.back().sides);
    }
    impact.costs = share_side_effects(ItemsetCounter(ranks_, verdict.dictionary, release), verdict,
                                      efforts(ties, verdict, to_verdict), columns_among(verdict.dictionary));
    return impact;
  }

 private:
  ImpactBaseline(const Communicator& ranks, const Database& data, const Criteria& criteria,
                 const ItemsetCounter& counter, Count min_count)
      : ranks_(ranks),
        names_(data.dictionary),
        column_of_(data.columns.of_item),
        secrets_(criteria.secrets),
        keep_(criteria.keep),
        counts_(count_items(ranks, data.rows, names_.size())),
        tables_(counter, data.columns, commonest_items(counts_, 0), secrets_),
        ties_(counter, data.columns, secrets_, commonest_items(counts_, min_count), min_count,
              commonest_items(counts_, least_group_rows)) {}

  std::vector<PatternFate> lost_keeps(const Verdict& verdict, const Renumbering& to_verdict) const {
    std::vector<PatternFate> fates;
    for (const RulePattern& pattern : keep_) {
      if (std::ranges::count(verdict.broken_keeps, pattern.line) == 0) continue;
      PatternFate& fate = fates.emplace_back(PatternFate{pattern});
      to_verdict.apply(fate.pattern);
      for (const RuleFate& lost : verdict.tally.lost_examples) {
        if (fate.pattern.matches(lost.rule.antecedent, lost.rule.consequent)) fate.rules.push_back(lost);
      }
      fate.matched = std::ssize(fate.rules);
    }
    return fates;
  }

  // A secret with two sides was edited in the rows that lost or gained both, or that gained its antecedent. Any other
  // has all the edits of the items that it names.
  std::vector<SecretEffort> efforts(const std::vector<SecretTies::Tie>& ties, const Verdict& verdict,
                                    const Renumbering& to_verdict) const {
    std::vector<Count> edits(names_.size());
    for (const EditedItem& edited : verdict.changes.items) {
      if (const auto item = names_.find(edited.name)) edits[*item] = std::max(edited.removed, edited.added);
    }
    std::vector<SecretEffort> found;
    for (const RulePattern& secret : secrets_) {
      SecretEffort& effort = found.emplace_back(SecretEffort{secret.line, secret.named.whole()});
      for (const Item item : effort.named) effort.rows += edits[item];
      if (effort.rows == 0 && secret.has_star()) effort.rows = verdict.edits() / std::ssize(secrets_);
      to_verdict.apply(effort.named);
    }
    for (const SecretTies::Tie& tie : ties) {
      if (!has_two_sides(secrets_[tie.secret])) continue;
      found[tie.secret].rows = std::abs(tie.after.whole - tie.before.whole) +
                               std::max<Count>(0, tie.after.antecedent - tie.before.antecedent);
    }
    return found;
  }

  std::vector<std::uint32_t> columns_among(const Dictionary& names) const {
    std::vector<std::uint32_t> columns(names.size());
    std::iota(columns.begin(), columns.end(), column_of_.empty() ? 0 : std::ranges::max(column_of_) + 1);
    const std::vector<Item> places = places_in(names_, names);
    for (Item item = 0; item < column_of_.size(); ++item) columns[places[item]] = column_of_[item];
    return columns;
  }

  Communicator ranks_;
  Dictionary names_;
  std::vector<std::uint32_t> column_of_;
  std::vector<RulePattern> secrets_;
  std::vector<RulePattern> keep_;
  std::vector<Count> counts_;
  TwoWayTables tables_;
  SecretTies ties_;
};

}  // namespace

ImpactMeter impact_meter_for(const Communicator& ranks, const Database& data, const Criteria& criteria) {
  return [baseline = std::make_shared<const ImpactBaseline>(ranks, data, criteria)](const Database& release,
                                                                                    const Verdict& verdict) {
    return std::make_shared<const Impact>(baseline->measure(release, verdict));
  };
}

}  // namespace ruleveil
