#include "hiding/priced/pool_search.hpp"

#include <algorithm>

#include "hiding/priced/saved_search.hpp"
#include "parallel/core_turn.hpp"
#include "parallel/interruption.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::priced {
namespace {

// Hiding as a problem for islands: a dimension is a secret, and a label the item that it gives up.
class HidingIslands : public RefinerIslands<Refiner> {
 public:
  HidingIslands(const SearchSpace& space, SearchMemory memory, const SearchControl& control)
      : RefinerIslands(control), targets(space), space_(space), memory_(std::move(memory)) {
    for (const SecretId secret : targets.dimensions) {
      alternatives_.push_back(possible_victims(space, secret));
      if (alternatives_.back().empty()) alternatives_.back().push_back(any_label);
    }
  }

  const std::vector<std::vector<Label>>& alternatives() const override { return alternatives_; }

  const Targets targets;

 private:
  std::unique_ptr<Refiner> make_refiner(std::function<Urgency()> urgency) const override {
    return std::make_unique<Refiner>(space_, targets, memory_, std::move(urgency));
  }

  const SearchSpace& space_;
  SearchMemory memory_;
  std::vector<std::vector<Label>> alternatives_;
};

// Shares out the memory that the ledger and the pool leave. Collective.
SearchMemory memory_for(const Communicator& ranks, const HidingProblem& problem, const SearchSpace& space) {
  constexpr Count least_bytes = 4 << 20;
  constexpr Count most_bytes = 512 << 20;
  constexpr double usable_share = 0.6;  // the rest is for the agents, and for vectors that are growing
  constexpr double share_of_table = 0.25;
  const ItemsetTable& frequent = problem.frequent.table();
  const auto fixed = Count(space.ledger.bytes() + space.pool.bytes() + frequent.items.size() * sizeof(Item) +
                           3 * frequent.size() * sizeof(Count) + thread_count() * Objective::bytes_for(space.ledger));
  const MiningLimits& limits = problem.request.limits;
  ranks.agree([&] { limits.check_memory(fixed); });
  const double left = usable_share * std::max(0.0, 1e6 * double(limits.max_memory_megabytes) - double(fixed));
  RemovalTable removals(ranks, space, std::size_t(std::min(share_of_table * left, double(space.settings.table_bytes))));
  const double of_thread = (left - double(removals.bytes())) / thread_count();
  return {std::size_t(std::clamp(of_thread, double(least_bytes), double(most_bytes))), std::move(removals)};
}

struct FirstPlan {
  Agent agent;
  Count work = 0;
  std::optional<SecretId> stuck_on;
};

// A long decoding is split by the lines of the rule file, since the rules of one line are hidden by the same edits.
FirstPlan first_plan(const Communicator& ranks, const HidingProblem& problem, const SearchSettings& settings,
                     HidingIslands& islands) {
  constexpr std::size_t roots_of_part = 32;
  const Count parts = std::clamp<Count>(Count(islands.targets.roots.size() / roots_of_part), 1,
                                        std::min(settings.islands, std::ssize(problem.secrets)));
  const auto share = ranks.share_of(parts > 1 ? parts : 0);
  std::vector<std::string> decoded(share.end - share.begin);
  std::vector<Count> work(decoded.size());
  ranks.agree([&] {
    parallel_for(std::ssize(decoded), [&](Count task, int thread) {
      const Count part = share.begin + task;
      std::vector<bool> is_own;
      is_own.reserve(problem.sensitive.size());
      for (const SecretRule& secret : problem.sensitive) is_own.push_back(secret.secret % parts == part);
      Refiner& refiner = islands.refiner(thread);
      decoded[task] = packed_plan(refiner.decode_part(is_own, hash_with(problem.request.seed, part)).value_or(Plan()));
      work[task] = refiner.work_done();
    });
  });
  FirstPlan first;
  std::string mine;
  for (const std::string& plan : decoded) mine += plan;
  for (const Count units : ranks.all_gather(work)) first.work += units;
  const std::string all = ranks.all_gather(mine);
  std::vector<Plan> plans;
  for (ByteReader reader(all, "the parts of a plan"); !reader.at_end();) plans.push_back(get_plan(reader));
  ranks.agree([&] {
    const CoreTurn turn;
    first.agent = islands.refiner(0).join_parts(plans, problem.request.seed);
  });
  // Each rank hurries by its own clock, so all take the first one's plan.
  ByteWriter writer;
  put_agent(writer.put(first.work + islands.refiner(0).work_done()), first.agent);
  const std::optional<SecretId> stuck_on = islands.refiner(0).stuck_on();
  writer.put(stuck_on ? Count{*stuck_on} : Count{-1});
  std::string agreed = writer.bytes();
  ranks.broadcast(agreed);
  ByteReader reader(agreed, "the first plan");
  first.work = reader.get<Count>();
  first.agent = get_agent(reader);
  if (const auto secret = reader.get<Count>(); secret >= 0) first.stuck_on = SecretId(secret);
  return first;
}

void find_obstacle(const SearchSpace& space, HidingIslands& islands, PoolOutcome& outcome) {
  Refiner refiner(space, islands.targets, {.bytes_of_thread = 64 << 20}, [] {
    stop_if_interrupted();
    return Urgency::none;
  });
  outcome.is_cramped = refiner.decode_part(std::vector(space.ledger.secrets.size(), true), 0).has_value();
  outcome.stuck_on = refiner.stuck_on();
  // A ceiling below the minimum count is a guard's.
  for (std::size_t entry = 0; entry < space.ledger.ceilings.size(); ++entry) {
    const Count ceiling = space.ledger.ceilings[entry];
    outcome.is_cramped |= ceiling < space.ledger.stated.min_count && refiner.counts()[entry] >= ceiling;
  }
}

}  // namespace

PoolOutcome search_pool(SearchControl& control, const HidingProblem& problem, const SearchSpace& space,
                        PoolSearch search) {
  const Communicator& ranks = control.ranks();
  Population& population = control.begin_search(
      search.share, {std::array{Count(space.policy.editable.kinds), space.pool.classes.size(), space.ledger.reach},
                     space.counts, space.ledger.ceilings});
  const bool may_be_slow = search.has_guards && !population.best.is_valid();
  if (may_be_slow && ranks.any(control.seconds_left() < search.least_seconds))
    return {.is_cramped = true, .is_slow = true};
  HidingIslands islands(space, memory_for(ranks, problem, space), control);
  check_saved_search(
      population, [&](const Agent& agent) { return fits(unpacked_plan(agent.solution), space); },
      islands.alternatives(), search.breed);
  // A stop that comes during the decoding cuts it short.
  islands.may_give_up = search.has_guards;
  const FirstPlan first = first_plan(ranks, problem, space.settings, islands);
  control.offer_checkpoint();
  if (may_be_slow && !first.agent.is_valid() &&
      (control.seconds_left() <= 0 || first.work > space.settings.usual_work)) {
    return {.is_cramped = true, .is_slow = true};
  }
  PoolOutcome outcome{.ran_over = control.has_run_over()};
  population.start_from(first.agent);
  // Without a plan, each island decodes afresh.
  islands.may_run_over = first.work * space.settings.islands <= space.settings.usual_work;
  if (!islands.targets.all.empty()) {
    evolve(control, islands, plan_islands(space.settings, first.work, search, problem.request.seed), first.agent,
           population);
  }
  outcome.best = population.best;
  outcome.history = population.history;
  if (outcome.best.is_valid()) return outcome;
  if (!islands.may_run_over && control.seconds_left() <= 0)
    return {.stuck_on = first.stuck_on, .is_slow = search.has_guards || !first.stuck_on, .is_cut_short = true};
  find_obstacle(space, islands, outcome);
  return outcome;
}

}  // namespace ruleveil::priced
