#include "hiding/priced/evolution.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ruleveil::priced {

IslandPlan plan_islands(const SearchSettings& settings, Count decoding, PoolSearch search, std::uint64_t seed) {
  constexpr double most_groups = 64;
  constexpr double greatest_effort = 1e6;
  constexpr double longest_search = 12;         // in units of the usual work
  constexpr double decodings_of_agent = 1.5;    // in its first generation, at least
  constexpr double decodings_of_island = 0.25;  // in any generation, if that leaves enough generations
  constexpr double fewest_decodings = 4;
  constexpr Count fewest_generations = 6;
  constexpr Count fewest_agents = 4;
  const auto unit = double(std::max<Count>(1, decoding));
  const auto usual = double(settings.usual_work);
  const double wanted =
      std::min(double(settings.least_decodings) * unit, std::max(longest_search * usual, fewest_decodings * unit));
  const double work_of_effort = settings.work > 0
                                    ? double(settings.work) * unit
                                    : std::min(std::max(usual, wanted), double(settings.most_decodings) * unit);
  const double effort = std::min(search.effort, greatest_effort);
  const double groups = std::min(std::ceil(effort), most_groups);
  const double work = work_of_effort * (effort < 1 || effort > most_groups ? effort / groups : 1);
  const Count generations = std::clamp(Count(work / unit / decodings_of_island / double(settings.islands)),
                                       std::min(fewest_generations, settings.generations), settings.generations);
  const double work_of_generation = work / double(generations);
  return {.breed = search.breed,
          .groups = Count(groups),
          .islands_of_group = settings.islands,
          .generations = generations,
          .work_of_island = Count(work_of_generation / double(settings.islands)),
          .work_between_meetings = settings.work_between_meetings,
          .first_agents = std::min(std::max(Count(work_of_generation / unit / decodings_of_agent), fewest_agents),
                                   settings.population),
          .last_agents = settings.last_population,
          .narrowed_at = settings.narrowed_at,
          .seed = seed};
}

// Under a time limit the generations get less work, so that the search still ends with a sharp cost.
void evolve(SearchControl& control, TimedIslands& islands, const IslandPlan& plan, const Agent& first,
            Population& population) {
  constexpr Count tries_without_plan = 2;
  const auto full_work = double(plan.work_of_island);
  IslandSearch search(control.ranks(), islands, plan, first);
  Count& work = search.plan.work_of_island;
  double seconds_left = control.seconds_left();
  while (population.generation < plan.generations) {
    islands.may_give_up = population.best.is_valid() || !islands.may_run_over;
    if (islands.may_give_up && seconds_left <= 0) return;
    if (!population.best.is_valid() && population.generation >= tries_without_plan) return;
    // A time limit, or the lack of any plan, calls for a decision after each generation.
    const bool is_watched = std::isfinite(seconds_left) || !population.best.is_valid();
    search.advance(
        is_watched ? 1 : search.generations_between_meetings(), [&] { return control.is_stop_asked(); }, population);
    control.advance(double(population.generation) / double(plan.generations));
    control.offer_checkpoint();
    const double seconds_before = std::exchange(seconds_left, control.seconds_left());
    if (!std::isfinite(seconds_left) || population.generation == plan.generations) continue;
    const double affordable =
        seconds_left / double(plan.generations - population.generation) / (seconds_before - seconds_left + 1e-6);
    work = Count(std::clamp(affordable * double(work), 1.0, std::max(1.0, full_work)));
  }
}

void add_search_notes(bool has_sampled_rules, bool ran_over, MethodAccount& account) {
  if (has_sampled_rules)
    account.notes.emplace_back(
        "the rules were too many to track, so the search weighed a sample of them; the figures are exact");
  if (ran_over) account.notes.emplace_back("the first valid plan took longer than --time-limit, and was not improved");
}

}  // namespace ruleveil::priced
