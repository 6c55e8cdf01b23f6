#include "hiding/priced/priced_search.hpp"

#include <algorithm>

#include "hiding/priced/bulk.hpp"
#include "hiding/priced/clashes.hpp"
#include "hiding/priced/pool_search.hpp"
#include "hiding/tuning.hpp"

namespace ruleveil::priced {
namespace {

constexpr Count default_pool_rows = 100'000;
constexpr int most_bulk_rounds = 64;
constexpr double effort_on_sample = 0.25;  // fixed, so that more effort continues the same search
constexpr int most_deepenings = 3;
constexpr Count default_growth = 8;

struct Outcome {
  Merit merit = no_merit;
  HidingPlan plan;
  std::optional<Error> failure;
  bool cramped = false;  // whether the ledger's limits may be to blame for it
};

// One try at a request, with one policy and one ledger.
class Attempt {
 public:
  Attempt(Runtime& runtime, const HidingProblem& problem, SearchSeries& series, const EditPolicy& policy,
          const Ledger& ledger)
      : ranks_(runtime.ranks),
        problem_(problem),
        series_(series),
        policy_(policy),
        ledger_(ledger),
        pool_rows_(tuned_count(problem.request, "pool", default_pool_rows, 8, 100'000'000)),
        draft_(problem.data.rows),
        counts_(ledger.itemsets.table.counts),
        key_(problem.request.seed) {
    // A recipient may guess the seed, but not the original counts.
    for (const Count count : counts_) key_ = hash_with(key_, count);
  }

  Outcome run() {
    std::optional<Pool> pool = gather_pool(ranks_, draft_, policy_, weights_, pool_rows_);
    if (!pool) pool = sample_after_bulk();
    const Terrain terrain{ledger_, policy_, *pool, counts_};
    const Count bulk_edits = ranks_.sum(Count(draft_.edits().size()));
    const Population found = series_.search(terrain, problem_.request.effort.value_or(1));
    if (!found.best.is_valid()) {
      const Obstacle obstacle = find_obstacle(terrain);
      return {.failure = no_plan_error(problem_, ledger_, obstacle.stuck), .cramped = obstacle.cramped};
    }
    const Plan plan = Plan::unpacked(found.best.solution);
    if (found.best.merit[merit_broken_keeps] > 0)
      return {.failure = broken_keeps_error(problem_, ledger_, plan.counts)};
    apply_plan(ranks_, plan, *pool, policy_, weights_, key_, draft_);
    Outcome outcome{found.best.merit, {draft_.edits()}};
    outcome.merit[merit_edits] += bulk_edits;
    for (const auto& [generation, merit] : found.history) {
      if (merit[merit_broken_keeps] == 0)
        outcome.plan.account.convergence.push_back(
            {generation, merit[merit_side_effects], merit[merit_edits] + bulk_edits});
    }
    return outcome;
  }

 private:
  Pool gather_sample() {
    return gather_pool(ranks_, draft_, policy_, weights_, std::numeric_limits<Count>::max()).value();
  }

  // Pays the debts down until a sample of rows can settle them, and returns that sample.
  Pool sample_after_bulk() {
    const SecretHolders holders(ledger_, problem_.data.rows);
    Sampling sampling = sampling_for(ledger_, counts_, pool_rows_);
    if (!sampling.covers_debts) {
      weights_ = sample_rows(draft_, holders, sampling, pool_rows_, key_);
      const Pool sample = gather_sample();
      const Terrain terrain{ledger_, policy_, sample, counts_};
      const Agent best = series_.search(terrain, effort_on_sample).best;
      BulkDecoder bulk(terrain, best.is_valid() ? Plan::unpacked(best.solution) : Plan{.counts = counts_}, holders,
                       key_);
      for (int round = 0; round < most_bulk_rounds && !sampling.covers_debts; ++round) {
        if (!bulk.pay_round(ranks_, draft_, counts_)) break;
        sampling = sampling_for(ledger_, counts_, pool_rows_);
        series_.offer_checkpoint();
      }
    }
    weights_ = sample_rows(draft_, holders, sampling, pool_rows_, scramble(key_));
    for (std::uint32_t& weight : weights_) weight = std::min(weight, 1U);
    return gather_sample();
  }

  const Communicator& ranks_;
  const HidingProblem& problem_;
  SearchSeries& series_;
  const EditPolicy& policy_;
  const Ledger& ledger_;
  Count pool_rows_;
  Draft draft_;
  std::vector<Count> counts_;  // of the ledger's itemsets in the draft
  RowWeights weights_;
  std::uint64_t key_;
};

// A ledger that leaves too little room can block every plan, so a failed search is tried again with more.
Outcome search_with(Runtime& runtime, const HidingProblem& problem, SearchSeries& series, const std::vector<Rule>& kept,
                    EditKinds kinds) {
  const EditPolicy untracked(runtime.ranks, problem, kinds);
  const bool inserts = !untracked.insertable().empty();
  Depth depth{.least_count = problem.lowered.least_count(),
              .growth = tuned_count(problem.request, "growth", default_growth, 1, 1'000'000)};
  if (inserts) depth.least_count = std::max<Count>(1, depth.least_count * 9 / 10);
  for (int deepenings = 0;; ++deepenings) {
    const Ledger ledger = make_ledger(runtime, problem, untracked, kept, depth);
    EditPolicy policy = untracked;
    policy.track(ledger.itemsets.table);
    Outcome outcome = Attempt(runtime, problem, series, policy, ledger).run();
    if (!outcome.cramped || deepenings == most_deepenings) return outcome;
    if (inserts) depth.least_count = std::max<Count>(1, depth.least_count / 2);
    depth.stretch *= 8;
  }
}

}  // namespace

HidingPlan plan_by_prices(Runtime& runtime, const HidingProblem& problem, Breeding breed) {
  if (problem.edits == EditKinds::replace && !problem.data.is_table()) {
    throw input_error("--edits replace needs a table, whose columns say what may replace a cell; use remove or both");
  }
  const std::vector<Rule> kept = rules_to_keep(runtime.ranks, problem);
  SearchSeries series(runtime, problem, breed);
  Outcome outcome = search_with(runtime, problem, series, kept, problem.edits);
  // A wider choice of edits does not make a search better, so `both` is held against removal alone.
  if (problem.edits == EditKinds::both) {
    Outcome removing = search_with(runtime, problem, series, kept, EditKinds::remove);
    if (!removing.failure && removing.merit <= outcome.merit) outcome = std::move(removing);
  }
  if (outcome.failure) throw Error(*outcome.failure);
  return std::move(outcome.plan);
}

}  // namespace ruleveil::priced
