#include "hiding/priced/priced_search.hpp"

#include <algorithm>

#include "hiding/priced/bulk.hpp"
#include "hiding/priced/clashes.hpp"
#include "hiding/priced/pool_search.hpp"
#include "hiding/swaps/swap_search.hpp"

namespace ruleveil::priced {
namespace {

constexpr int most_bulk_rounds = 64;
constexpr double effort_on_sample = 0.25;  // fixed, so that more effort begins with the same search
constexpr double time_on_sample = 0.2;
constexpr double ledger_times_of_plan = 2;  // the time to allow for a first plan, in that of building its ledger

// A ledger that leaves too little room can block every plan, so a failed search is tried again with more.
constexpr std::array<Room, 4> rooms = {{{}, {0.45, 8}, {0.2, 64}, {0.2, 1'000'000, false}}};
// Tracking rarer itemsets takes long where there are many.
constexpr Room quick_room{.stretch = rooms.back().stretch, .has_guards = false};

struct Outcome {
  Merit merit = no_merit;
  HidingPlan plan;
  std::optional<Error> failure;
  bool is_cramped = false;  // whether the ledger's limits may be to blame for it
  bool is_slow = false;
  bool is_estimate = false;  // whether the merit counts only a sample of the rules
};

// What the attempts at one request have in common.
struct Context {
  const HidingProblem& problem;
  SearchSettings settings;
  std::vector<Rule> kept;
  SearchControl control;
  Breeding breed;
};

// One try at a request, with one policy and one ledger.
class Attempt {
 public:
  Attempt(Context& context, const EditableItems& editable, const Ledger& ledger)
      : context_(context),
        ranks_(context.control.ranks()),
        problem_(context.problem),
        ledger_(ledger),
        policy_(editable, ledger),
        rows_(problem_.data.rows),
        counts_(ledger.itemsets.counts) {}

  Outcome run(PoolSearch search) {
    std::optional<Pool> pool = gather_pool(ranks_, rows_, policy_.keys, weights_, context_.settings.pool);
    const bool is_sample = !pool;
    if (is_sample) pool = sample_after_bulk(search.share);
    const SearchSpace space = space_of(*pool);
    const Count bulk_edits = is_sample ? ranks_.sum(std::ssize(rows_.edits())) : 0;
    const PoolOutcome found = search_pool(context_.control, problem_, space, search);
    if (!found.best.is_valid()) {
      const Error failure = no_plan_error(problem_, found.stuck_on);
      return {.failure = found.is_cut_short ? cut_short_error(failure) : failure,
              .is_cramped = found.is_cramped,
              .is_slow = found.is_slow};
    }
    const Plan plan = unpacked_plan(found.best.solution);
    if (found.best.merit[merit_broken_keeps] > 0) {
      return {.failure = broken_keeps_error(problem_, ledger_, counts_after(plan, space))};
    }
    apply_plan(ranks_, plan, *pool, policy_.keys, weights_, problem_.private_key, rows_);
    Outcome outcome{found.best.merit, {rows_.edits()}};
    outcome.merit[merit_edits] += bulk_edits;
    outcome.is_estimate = ledger_.is_sample;
    MethodAccount& account = outcome.plan.account;
    for (const auto& [generation, merit] : found.history) {
      if (merit[merit_broken_keeps] > 0) continue;
      account.convergence.push_back({generation, merit[merit_side_effects], merit[merit_edits] + bulk_edits});
    }
    add_search_notes(ledger_.is_sample, found.ran_over, account);
    return outcome;
  }

 private:
  SearchSpace space_of(const Pool& pool) const { return {context_.settings, ledger_, policy_, pool, counts_}; }
  Pool gather_sample() {
    return gather_pool(ranks_, rows_, policy_.keys, weights_, std::numeric_limits<Count>::max()).value();
  }

  // Pays the debts down until a sample of rows can settle them, and returns that sample.
  Pool sample_after_bulk(double share_of_time) {
    const Count pool_rows = context_.settings.pool;
    const SecretHolders holders(ledger_, problem_.data.rows);
    Sampling sampling = sampling_for(ledger_, counts_, pool_rows);
    if (!sampling.covers_debts) {
      weights_ = sample_rows(rows_, holders, sampling, pool_rows, problem_.private_key);
      const Pool sample = gather_sample();
      const SearchSpace space = space_of(sample);
      const Agent best = search_pool(context_.control, problem_, space,
                                     {context_.breed, effort_on_sample, time_on_sample * share_of_time})
                             .best;
      BulkDecoder bulk(space, best.is_valid() ? unpacked_plan(best.solution) : Plan(), holders, problem_.private_key);
      for (int round = 0; round < most_bulk_rounds && !sampling.covers_debts; ++round) {
        if (!bulk.pay_round(ranks_, rows_, counts_)) break;
        sampling = sampling_for(ledger_, counts_, pool_rows);
        context_.control.offer_checkpoint();
      }
    }
    weights_ = sample_rows(rows_, holders, sampling, pool_rows, scramble(problem_.private_key));
    for (std::uint32_t& weight : weights_) weight = std::min(weight, 1U);
    return gather_sample();
  }

  Context& context_;
  const Communicator& ranks_;
  const HidingProblem& problem_;
  const Ledger& ledger_;
  EditPolicy policy_;
  EditedRows rows_;
  std::vector<Count> counts_;  // of the ledger's itemsets in those rows
  RowWeights weights_;
};

Outcome search_with(Context& context, EditKinds kinds, double share_of_time) {
  const Communicator& ranks = context.control.ranks();
  const EditableItems editable(ranks, context.problem, kinds);
  const auto attempt_with = [&](Room room) {
    const auto began = std::chrono::steady_clock::now();
    const Ledger ledger = make_ledger(ranks, context.problem, editable, context.kept, context.settings, room,
                                      [&] { context.control.offer_checkpoint(); });
    const std::chrono::duration<double> building = std::chrono::steady_clock::now() - began;
    return Attempt(context, editable, ledger)
        .run({.breed = context.breed,
              .effort = context.problem.request.effort.value_or(1),
              .share = share_of_time,
              .has_guards = room.has_guards && !editable.insertable.empty(),
              .least_seconds = ledger_times_of_plan * building.count()});
  };
  Outcome outcome;
  for (const Room room : rooms) {
    outcome = attempt_with(room);
    if (outcome.is_slow) return attempt_with(quick_room);
    if (!outcome.is_cramped) break;
  }
  return outcome;
}

HidingPlan plan_single_edits(Context& context) {
  const HidingProblem& problem = context.problem;
  const bool tries_both = problem.edits == EditKinds::both;
  Outcome outcome = search_with(context, problem.edits, tries_both ? 0.5 : 1);
  // A wider choice of edits does not make a search better, so `both` is held against removal alone.
  if (tries_both) {
    Outcome removing = search_with(context, EditKinds::remove, 1);
    const bool is_surely_better = !outcome.is_estimate && is_better(outcome.merit, removing.merit);
    if (!removing.failure && !is_surely_better) outcome = std::move(removing);
  }
  if (outcome.failure) throw Error(*outcome.failure);
  return std::move(outcome.plan);
}

}  // namespace

HidingPlan plan_by_prices(Runtime& runtime, const HidingProblem& given, Breeding breed) {
  if (given.edits == EditKinds::replace && given.columns.names.empty()) {
    throw input_error(
        "--edits replace needs a table, whose columns say what may replace a cell; use remove, both or swap");
  }
  const HidingRequest& request = given.request;
  HidingProblem problem = given;
  Context context{problem, settings_of(request), rules_to_keep(runtime.ranks, problem), {runtime, problem}, breed};
  if (problem.edits != EditKinds::swap && !request.erase) return plan_single_edits(context);
  try {
    return swaps::plan_swaps(context.control, problem, context.settings, context.kept, breed);
  } catch (const Error& error) {
    if (!may_replace(request) || error.status() != ExitStatus::rule_visible) throw;
  }
  // This search can also let a second cell follow the first.
  problem.edits = EditKinds::replace;
  HidingPlan plan = plan_single_edits(context);
  plan.account.notes.emplace_back("swaps could not hide the secrets, so cells were replaced, and their totals moved");
  return plan;
}

}  // namespace ruleveil::priced
