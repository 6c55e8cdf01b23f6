#include "hiding/runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "core/spelling.hpp"
#include "hiding/depth_drawer.hpp"
#include "hiding/erasure.hpp"
#include "hiding/lines.hpp"
#include "hiding/renumbering.hpp"
#include "parallel/rows.hpp"

namespace ruleveil {
namespace {

// The counts of some rules in any run, from their sums over the deliveries before each. A run is `first` to `end` - 1.
class RunCounts {
 public:
  RunCounts(const Communicator& ranks, const Deliveries& deliveries, std::span<const SecretRule> rules)
      : rows_before_{0}, counts_before_{std::vector<RuleCounts>(rules.size())} {
    for (const Partition* rows : deliveries) {
      std::vector<RuleCounts> counts = count_secret_rules(ranks, *rows, rules);
      for (std::size_t rule = 0; rule < rules.size(); ++rule) {
        counts[rule].whole += counts_before_.back()[rule].whole;
        counts[rule].antecedent += counts_before_.back()[rule].antecedent;
      }
      counts_before_.push_back(std::move(counts));
      rows_before_.push_back(rows_before_.back() + rows->total_rows);
    }
  }

  Count rows(std::size_t first, std::size_t end) const { return rows_before_[end] - rows_before_[first]; }
  RuleCounts counts(std::size_t rule, std::size_t first, std::size_t end) const {
    return {counts_before_[end][rule].whole - counts_before_[first][rule].whole,
            counts_before_[end][rule].antecedent - counts_before_[first][rule].antecedent};
  }

 private:
  std::vector<Count> rows_before_;
  std::vector<std::vector<RuleCounts>> counts_before_;
};

Demand demand_in(Count rows, const Criteria& criteria, std::optional<DepthDraws> draws) {
  return {criteria.thresholds.for_rows(rows).lowered_by(criteria.margin), rows, draws};
}

// Adds rules to a list, and keeps the first of those that are equal.
void add_distinct(const std::vector<SecretRule>& more, std::vector<SecretRule>& rules) {
  rules.insert(rules.end(), more.begin(), more.end());
  const auto key = [](const SecretRule& found) { return std::tie(found.secret, found.rule); };
  std::ranges::stable_sort(rules, {}, key);
  const auto are_equal = [&](const SecretRule& one, const SecretRule& other) { return key(one) == key(other); };
  rules.erase(std::unique(rules.begin(), rules.end(), are_equal), rules.end());
}

// A rule that reaches a share of a run's rows reaches that share in one of its deliveries, and one that reaches a
// count in a run reaches it in all the rows. So no run is mined.
std::vector<SecretRule> rules_of_any_run(const Communicator& ranks, const Dictionary& names,
                                         const Deliveries& deliveries, const Criteria& criteria, SecretSearch search) {
  if (criteria.thresholds.min_count) {
    Partition all;
    for (const Partition* rows : deliveries) {
      for (Count row = 0; row < rows->size(); ++row) all.append((*rows)[row]);
    }
    number_rows(ranks, all);
    return find_secret_rules(ranks, names, all, criteria, search);
  }
  std::vector<SecretRule> rules;
  for (const Partition* rows : deliveries)
    add_distinct(find_secret_rules(ranks, names, *rows, criteria, search), rules);
  return rules;
}

// The sent rows may have been hidden at a smaller depth. The new rows are then not made to pay for it.
std::optional<DepthDraws> draws_for_run(std::optional<DepthDraws> draws, RuleCounts sent, Count sent_rows,
                                        const Criteria& criteria) {
  while (draws && draws->support + draws->confidence > 0) {
    draws =
        DepthDraws{std::max(0.0, draws->support - greatest_stray), std::max(0.0, draws->confidence - greatest_stray)};
    if (!demand_in(sent_rows, criteria, draws).exposes(sent)) break;
  }
  return draws;
}

// Whether `stricter` exposes a rule that `laxer` does not, with an antecedent in `low` to `high` rows and a whole in
// at most `most_rows`. Both need more rows as the antecedent grows, so most of the range is settled by its ends.
bool asks_for_more(const Demand& stricter, const Demand& laxer, Count low, Count high, Count most_rows) {
  if (stricter.needed(low) >= std::min({laxer.needed(high), high + 1, most_rows + 1})) return false;
  const Count middle = low + (high - low) / 2;
  return low == high || asks_for_more(stricter, laxer, low, middle, most_rows) ||
         asks_for_more(stricter, laxer, middle + 1, high, most_rows);
}

// The rules that are common in the new rows, less the longer ones of secrets that are to be rare.
std::vector<SecretRule> rules_of_new_rows(const RunDemands& job, const Partition& rows) {
  std::vector<SecretRule> rules =
      find_secret_rules(job.ranks, job.new_rows.dictionary, rows, job.criteria, {.may_demand_rarity = true});
  const std::vector<RulePattern>& secrets = job.criteria.secrets;
  std::vector<Count> covered(secrets.size());
  for (const SecretRule& found : rules) ++covered[found.secret];
  const auto is_to_be_rare = [&](const SecretRule& found) {
    const RulePattern& secret = secrets[found.secret];
    return covered[found.secret] > job.most_rules_of_secret && may_be_made_rare(secret);
  };
  std::erase_if(rules, [&](const SecretRule& found) {
    return is_to_be_rare(found) && found.rule != secrets[found.secret].named;
  });
  for (SecretRule& found : rules) {
    if (is_to_be_rare(found)) found.demand = found.demand.by_support_alone();
  }
  return rules;
}

// The counts are those of `rows`. Only the runs that ask for more than shorter ones go into a demand, so that a long
// history costs the search nothing. Unless the counts may rise, that is judged up to the present ones.
std::vector<SecretRule> demands_on(const RunDemands& job, const Partition& rows, bool counts_may_rise) {
  const Communicator& ranks = job.ranks;
  const Deliveries& sent = job.sent;
  const Dictionary& names = job.new_rows.dictionary;
  const Criteria& criteria = job.criteria;
  const std::vector<SecretRule> own = rules_of_new_rows(job, rows);
  Deliveries all = sent;
  all.push_back(&rows);
  std::vector<SecretRule> rules = rules_of_any_run(ranks, names, criteria.thresholds.min_count ? all : sent,
                                                   at_least_depth(criteria), {.may_demand_rarity = true});
  std::vector<bool> is_rare_in_runs(criteria.secrets.size());
  std::vector<bool> is_rare_alone(criteria.secrets.size());
  for (const SecretRule& found : rules) {
    if (found.demand.asks_for_rarity()) is_rare_in_runs[found.secret] = true;
  }
  for (const SecretRule& found : own) {
    if (found.demand.asks_for_rarity()) is_rare_alone[found.secret] = true;
  }
  add_distinct(own, rules);

  const DepthDrawer drawer(names, criteria);
  const RunCounts runs(ranks, all, rules);
  const std::size_t last = sent.size();
  std::set<Count> hopeless;
  for (std::size_t place = 0; place < rules.size(); ++place) {
    auto& [rule, counts, demand, secret] = rules[place];
    counts = runs.counts(place, last, last + 1);
    demand = demand_in(rows.total_rows, criteria, drawer.draws(secret, rule));
    if (is_rare_alone[secret] || is_rare_in_runs[secret]) demand = demand.by_support_alone();
    const std::optional<DepthDraws> lasting = drawer.lasting_draws(secret, rule);
    for (std::size_t first = last; first-- > 0;) {
      const RuleCounts earlier = runs.counts(place, first, last);
      Demand of_run = demand_in(runs.rows(first, last + 1), criteria,
                                draws_for_run(lasting, earlier, runs.rows(first, last), criteria));
      if (is_rare_in_runs[secret]) of_run = of_run.by_support_alone();
      if (of_run.exposes({earlier.whole, earlier.antecedent + counts.antecedent}))
        hopeless.insert(criteria.secrets[secret].line);
      const Demand with_run = demand.and_after(earlier, of_run);
      if (asks_for_more(with_run, demand, 0, rows.total_rows, counts_may_rise ? rows.total_rows : counts.whole))
        demand = with_run;
    }
  }
  if (!hopeless.empty()) throw too_few_rows_error(rows.total_rows, {hopeless.begin(), hopeless.end()});
  std::erase_if(rules, [](const SecretRule& found) { return found.counts.whole < found.demand.least_count(); });
  return rules;
}

// `lines_in` gives the lines of the secrets that are exposed in a run. It is asked for the shortest runs first.
std::vector<ExposedRun> shortest_runs(
    std::size_t deliveries, Runs runs,
    const std::function<std::set<Count>(std::size_t first, std::size_t end)>& lines_in) {
  std::vector<ExposedRun> exposed;
  std::set<Count> listed;
  for (std::size_t length = 1; length <= deliveries; ++length) {
    for (std::size_t end = runs == Runs::all ? length : deliveries; end <= deliveries; ++end) {
      ExposedRun run{end - length, end - 1};
      for (const Count line : lines_in(run.first, end)) {
        if (listed.insert(line).second) run.lines.push_back(line);
      }
      if (!run.lines.empty()) exposed.push_back(std::move(run));
    }
  }
  return exposed;
}

// Items that the data lacks are left out.
TieCounts count_ties(const Communicator& ranks, const ErasureBaseline& erasure, const Dictionary& names,
                     const Partition& rows) {
  if (names == erasure.dictionary()) return erasure.count_in(ranks, rows);
  const Renumbering to_data(names, erasure.dictionary());
  Partition known;
  for (Count row = 0; row < rows.size(); ++row) {
    Itemset items(rows[row].begin(), rows[row].end());
    to_data.apply(items);
    std::erase(items, erasure.dictionary().size());
    known.append(items);
  }
  return erasure.count_in(ranks, known);
}

std::vector<ExposedRun> find_unerased_runs(const Communicator& ranks, const Dictionary& names,
                                           const Deliveries& deliveries, const ErasureBaseline& erasure, Runs runs) {
  std::vector<TieCounts> counts;
  for (const Partition* rows : deliveries) counts.push_back(count_ties(ranks, erasure, names, *rows));
  // By its last delivery, the run that was asked for last. The next one reaches one further back.
  std::vector<TieCounts> sums = counts;
  return shortest_runs(deliveries.size(), runs, [&](std::size_t first, std::size_t end) {
    if (first + 1 < end) sums[end - 1] += counts[first];
    const std::vector<double> in_errors = sums[end - 1].in_errors();
    std::set<Count> lines;
    for (const TieFamily& family : erasure.families()) {
      if (!erasure.exposed_ties(family, in_errors).empty()) lines.insert(family.line);
    }
    return lines;
  });
}

}  // namespace

std::vector<ExposedRun> find_exposed_runs(const Communicator& ranks, const Dictionary& names,
                                          const Deliveries& deliveries, const Criteria& criteria,
                                          const ErasureBaseline* erasure, Runs runs) {
  if (erasure != nullptr) return find_unerased_runs(ranks, names, deliveries, *erasure, runs);
  const std::vector<SecretRule> rules = rules_of_any_run(ranks, names, deliveries, at_least_depth(criteria), {});
  const RunCounts counts(ranks, deliveries, rules);
  const auto draws = criteria.depth_key ? std::optional(DepthDraws{}) : std::nullopt;
  return shortest_runs(deliveries.size(), runs, [&](std::size_t first, std::size_t end) {
    const Demand demand = demand_in(counts.rows(first, end), criteria, draws);
    std::set<Count> lines;
    for (std::size_t rule = 0; rule < rules.size(); ++rule) {
      if (demand.exposes(counts.counts(rule, first, end))) lines.insert(criteria.secrets[rules[rule].secret].line);
    }
    return lines;
  });
}

std::vector<SecretRule> RunDemands::at_first() const { return demands_on(*this, new_rows.rows, false); }

std::vector<SecretRule> RunDemands::after(const HidingPlan& plan) const {
  if (!ranks.any(std::ranges::count(plan.edits, Change::add, &Edit::change) > 0)) return {};
  std::vector<SecretRule> rules = demands_on(*this, plan.rows_after(new_rows.rows), true);
  if (std::ranges::none_of(rules, &SecretRule::is_exposed)) return {};
  const std::vector<RuleCounts> counts = count_secret_rules(ranks, new_rows.rows, rules);
  for (std::size_t place = 0; place < rules.size(); ++place) rules[place].counts = counts[place];
  return rules;
}

Error too_few_rows_error(Count new_rows, const std::vector<Count>& lines) {
  return hiding_error(fmt::format(
      "the new rows ({}) are too few to hide the secrets on {} together with what was sent, so nothing was published; "
      "wait for more rows",
      grouped_digits(new_rows), line_list(lines)));
}

}  // namespace ruleveil
