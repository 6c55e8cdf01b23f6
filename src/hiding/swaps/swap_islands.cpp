#include "hiding/swaps/swap_islands.hpp"

#include <algorithm>

#include "hiding/priced/saved_search.hpp"
#include "hiding/swaps/swap_refiner.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::swaps {
namespace {

constexpr Count swaps_of_last_resort = 4;  // at least, in a plan that is worth improving

class SwapIslands : public priced::RefinerIslands<SwapRefiner> {
 public:
  SwapIslands(const SwapSpace& space, const Dimensions& dimensions, const priced::SearchControl& control)
      : RefinerIslands(control), space_(space), dimensions_(dimensions) {}

  const std::vector<std::vector<Label>>& alternatives() const override { return dimensions_.alternatives; }

 private:
  std::unique_ptr<SwapRefiner> make_refiner(std::function<priced::Urgency()> urgency) const override {
    return std::make_unique<SwapRefiner>(space_, dimensions_, std::move(urgency));
  }

  const SwapSpace& space_;
  const Dimensions& dimensions_;
};

Count count_last_resorts(const SwapSpace& space, const std::vector<Swap>& swaps) {
  return std::ranges::count_if(swaps, [&](const Swap& swap) { return is_last_resort(space, swap); });
}

struct FirstPlan {
  Agent agent;
  Count work = 0;
  std::vector<GoalId> stuck_on;  // one at most
  std::vector<double> owed;      // by tie
};

// Each rank would hurry by its own clock, so the root decodes for all.
FirstPlan first_plan(const Communicator& ranks, const SwapSpace& space, SwapIslands& islands) {
  ByteWriter writer;
  ranks.on_root([&] {
    SwapRefiner& refiner = islands.refiner(0);
    refiner.decode_afresh(hash_with(space.problem.private_key, space.pool.rows.items.size()));
    std::vector<double> owed(space.ties.size());
    for (GoalId tie = 0; tie < owed.size(); ++tie) owed[tie] = refiner.state().rows_owed(tie);
    const std::optional<GoalId> stuck_on = refiner.stuck_on();
    writer.put(refiner.state().work()).put(stuck_on ? std::vector{*stuck_on} : std::vector<GoalId>()).put(owed);
    put_agent(writer, refiner.agent());
  });
  std::string bytes = writer.bytes();
  ranks.broadcast(bytes);
  ByteReader reader(bytes, "the first plan");
  FirstPlan first{.work = reader.get<Count>(),
                  .stuck_on = reader.get<std::vector<GoalId>>(),
                  .owed = reader.get<std::vector<double>>()};
  first.agent = get_agent(reader);
  return first;
}

// Later plans need only do as well by each tie as the first did.
std::vector<TieGoal> within_reach(std::vector<TieGoal> ties, const std::vector<double>& owed) {
  constexpr double rounding = 1e-6;
  for (GoalId tie = 0; tie < ties.size(); ++tie) {
    if (owed[tie] > 0) ties[tie].most += owed[tie] + rounding;
    if (owed[tie] < 0) ties[tie].least += owed[tie] - rounding;
  }
  return ties;
}

// Every island that chooses its items anew decodes them anew, so a long decoding leaves one agent, which is refined.
IslandPlan plan_for(priced::SearchSettings settings, Count decoding, priced::PoolSearch search, std::uint64_t seed) {
  constexpr Count longest_search = 2;  // in decodings, and in units of the usual work
  settings.usual_work =
      std::clamp(longest_search * decoding, settings.usual_work, longest_search * settings.usual_work);
  settings.least_decodings = 1;
  if (double(2 * settings.islands * decoding) > std::min(1.0, search.effort) * double(settings.usual_work))
    settings.population = 1;
  return priced::plan_islands(settings, decoding, search, seed);
}

}  // namespace

SwapOutcome search_swaps(priced::SearchControl& control, const SwapSpace& space, SwapSearch search) {
  const Communicator& ranks = control.ranks();
  ranks.agree([&] {
    space.problem.request.limits.check_memory(
        Count(space.ledger.bytes() + thread_count() * priced::Objective::bytes_for(space.ledger)));
  });
  Population& population = control.begin_search(search.pool.share, {space.pool.numbers, space.counts});
  std::vector<TieGoal> ties = space.ties;
  const SwapSpace reachable{space.problem, space.settings, space.ledger, space.policy,
                            space.counts,  ties,           space.pool,   space.index};
  Dimensions dimensions(space);
  const auto fits = [&](const Agent& agent) {
    const std::size_t goals = ties.empty() ? space.ledger.secrets.size() : ties.size();
    return std::ranges::all_of(swaps_of(agent), [&](const Swap& swap) { return swap.goal < goals; });
  };
  priced::check_saved_search(population, fits, dimensions.alternatives, search.pool.breed);
  SwapIslands islands(reachable, dimensions, control);
  islands.may_give_up = search.may_give_up;
  const FirstPlan first = first_plan(ranks, space, islands);
  control.offer_checkpoint();
  dimensions.work_of_swap = 1 + first.work / (1 + std::ssize(swaps_of(first.agent)));
  ties = within_reach(std::move(ties), first.owed);

  SwapOutcome outcome{.ran_over = control.has_run_over()};
  if (!first.stuck_on.empty()) outcome.stuck_on = first.stuck_on.front();
  // Totals would move anyway, and the search for replacements does that with fewer side effects.
  const std::vector<Swap> first_swaps = swaps_of(first.agent);
  if (search.may_give_up && swaps_of_last_resort * count_last_resorts(space, first_swaps) > std::ssize(first_swaps))
    return outcome;
  population.start_from(first.agent);
  const Merit& merit = first.agent.merit;
  const bool has_room = merit[merit_broken_keeps] > 0 || double(merit[merit_cost]) > space.ledger.rules.settled;
  if (search.is_improved && has_room && (!outcome.stuck_on || !ties.empty())) {
    priced::evolve(control, islands, plan_for(space.settings, first.work, search.pool, space.problem.private_key),
                   first.agent, population);
  }
  const std::vector<Swap> best = swaps_of(population.best);
  ranks.on_root([&] {
    SwapState& state = islands.refiner(0).state();
    state.restart(best, 1);
    outcome.edits = state.edits();
  });
  outcome.last_resorts = count_last_resorts(space, best);
  for (const auto& [generation, reached] : population.history) {
    if (reached[merit_broken_keeps] == outcome.last_resorts)
      outcome.convergence.push_back({generation, reached[merit_cost], reached[merit_edits]});
  }
  return outcome;
}

std::vector<Edit> decode_pool(const priced::SearchControl& control, const SwapSpace& space, std::uint64_t key) {
  const Dimensions dimensions(space);
  SwapRefiner refiner(space, dimensions, [&] { return control.urgency(); });
  refiner.decode_afresh(key);
  // Whether only a change of totals will do is for the search of a larger pool to say.
  SwapState& state = refiner.state();
  for (std::size_t place = state.swaps().size(); place-- > 0;) {
    if (is_last_resort(space, state.swaps()[place])) state.undo(place);
  }
  return state.edits();
}

}  // namespace ruleveil::swaps
