#include "ruleveil/solver.hpp"

#include <algorithm>
#include <set>

#include "core/soundness.hpp"
#include "hiding/hide.hpp"
#include "hiding/row_changes.hpp"
#include "hiding/verification.hpp"
#include "mining/frequent.hpp"
#include "mining/rules.hpp"
#include "parallel/native.hpp"
#include "parallel/rows.hpp"

namespace ruleveil {
namespace {

void check_rows(const Partition& rows, const Dictionary& dictionary) {
  if (rows.offsets.empty() || rows.offsets.front() != 0 || rows.offsets.back() != Count(rows.items.size()) ||
      !std::ranges::is_sorted(rows.offsets)) {
    throw input_error("a partition's offsets must rise from 0 to the number of its items");
  }
  for (Count row = 0; row < rows.size(); ++row) {
    if (!is_itemset(rows[row], dictionary.size()))
      throw input_error("a row's items must ascend and be in the dictionary");
  }
}

bool is_share(Fraction share) {
  return share.denominator > 0 && share.numerator >= 0 && share.numerator <= share.denominator;
}

void check_job(const Communicator& ranks, const Database& data, const StatedThresholds& thresholds) {
  if (ranks.sum(data.rows.size()) != data.rows.total_rows) throw input_error("make a database with Solver::adopt");
  if (!thresholds.confidence) throw input_error("the thresholds need a confidence");
  if (!is_share(*thresholds.confidence) || !is_share(thresholds.support.value_or(Fraction{}))) {
    throw input_error("the support and the confidence must be fractions from 0 to 1");
  }
}

Criteria criteria_for(const Database& data, const StatedThresholds& thresholds, const std::vector<Rule>& secrets) {
  Criteria criteria{.thresholds = thresholds};
  for (Rule secret : secrets) {
    normalize(secret.antecedent);
    normalize(secret.consequent);
    if (secret.antecedent.empty() || secret.consequent.empty() || !is_itemset(secret.whole(), data.dictionary.size()) ||
        secret.whole().size() != secret.antecedent.size() + secret.consequent.size()) {
      throw input_error("a secret needs two sides that share no item, all of them in the dictionary");
    }
    criteria.secrets.push_back({.named = std::move(secret), .line = Count(criteria.secrets.size()) + 1});
  }
  return criteria;
}

Findings findings_of(const Verdict& verdict) {
  return {.rules = verdict.tally.rules,
          .visible = verdict.visible,
          .lost = verdict.tally.lost,
          .ghost = verdict.tally.ghost,
          .removed = verdict.changes.removed,
          .added = verdict.changes.added,
          .rows_changed = verdict.changes.rows_changed};
}

}  // namespace

struct Solver::State {
  State(MPI_Comm ranks, Progress* listener)
      : runtime(duplicate_communicator(ranks), listener != nullptr ? *listener : silence) {}

  Progress silence;
  Runtime runtime;
};

Solver::Solver(MPI_Comm ranks, Progress* listener) : state_(std::make_unique<State>(ranks, listener)) {}
Solver::~Solver() = default;

Database Solver::adopt(const std::vector<std::vector<std::string>>& own_rows) {
  std::set<std::string> own_names;
  for (const auto& row : own_rows) own_names.insert(row.begin(), row.end());
  ByteWriter packed;
  for (const std::string& name : own_names) packed.put(name);
  const std::string gathered = state_->runtime.ranks.all_gather(packed.bytes());
  std::vector<std::string> names;
  for (ByteReader reader(gathered, "the item names"); !reader.at_end();) names.push_back(reader.get<std::string>());

  Dictionary dictionary(std::move(names));
  Partition rows;
  for (const auto& row : own_rows) {
    Itemset items(row.size());
    std::ranges::transform(row, items.begin(), [&](const std::string& name) { return *dictionary.find(name); });
    normalize(items);
    rows.append(items);
  }
  return adopt(std::move(dictionary), std::move(rows));
}

Database Solver::adopt(Dictionary dictionary, Partition own_rows) {
  const Communicator& ranks = state_->runtime.ranks;
  const std::string names = ByteWriter().put(dictionary.names()).bytes();
  std::string names_on_root = names;
  ranks.broadcast(names_on_root);
  ranks.agree([&] {
    if (names != names_on_root) throw input_error("the dictionary must be the same on every rank");
    check_rows(own_rows, dictionary);
  });
  number_rows(ranks, own_rows);
  return {std::move(dictionary), std::move(own_rows)};
}

std::vector<MinedRule> Solver::mine(const Database& data, const StatedThresholds& thresholds) {
  check_job(state_->runtime.ranks, data, thresholds);
  const Thresholds exact = thresholds.for_rows(data.rows.total_rows);
  const MiningLimits limits;
  const ItemsetTable frequent =
      mine_frequent(state_->runtime, data.rows, data.dictionary.size(), exact.least_count(), limits);
  std::vector<MinedRule> rules;
  for_each_rule(ItemsetIndex(frequent), 0, frequent.size(), exact, limits, [&](const RuleView& view) {
    rules.push_back({view.rule(), view.counts});
    limits.check_rules(Count(rules.size()));
  });
  return rules;
}

Release Solver::hide(const Database& data, const StatedThresholds& thresholds, const std::vector<Rule>& secrets,
                     const HidingOptions& options) {
  Runtime& runtime = state_->runtime;
  check_job(runtime.ranks, data, thresholds);
  if (!is_share(options.margin) || options.margin.numerator == options.margin.denominator) {
    throw input_error("the margin must be a fraction from 0 to less than 1");
  }
  Criteria criteria = criteria_for(data, thresholds, secrets);
  criteria.margin = options.margin;
  const HidingRequest request{.method = options.method,
                              .thresholds = thresholds,
                              .margin = options.margin,
                              .secrets = criteria.secrets,
                              .seed = options.seed};
  check_request(request);
  const Baseline baseline(runtime, data, std::move(criteria));
  HidingPlan plan = plan_hiding(runtime, data, baseline.frequent(), request);
  Database release = plan.rebuilt ? std::move(*plan.rebuilt) : Database(data);
  if (!plan.rebuilt) apply_edits(std::move(plan.edits), release.rows);
  const Verdict verdict = baseline.judge(runtime, release, compare_rows(runtime.ranks, data, release));
  if (!verdict.is_sound()) throw hiding_error("the method " + options.method + " left a secret in the release");
  return {std::move(release), findings_of(verdict)};
}

Findings Solver::verify(const Database& data, const Database& release, const StatedThresholds& thresholds,
                        const std::vector<Rule>& secrets) {
  check_job(state_->runtime.ranks, data, thresholds);
  check_job(state_->runtime.ranks, release, thresholds);
  return findings_of(verify_release(state_->runtime, data, release, criteria_for(data, thresholds, secrets)));
}

}  // namespace ruleveil
