#include "search/population.hpp"

#include <algorithm>
#include <cmath>

#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

// One run of so many starts from nothing. The others go back some way with the best agent, and refine it again.
constexpr Count runs_of_cycle = 3;
constexpr double elapsed_at_restart = 0.35;

void put_agent(ByteWriter& writer, const Agent& agent) {
  writer.put(agent.merit).put(agent.cost).put(agent.labels).put(agent.solution);
}

Agent get_agent(ByteReader& reader) {
  return {reader.get<Merit>(), reader.get<double>(), reader.get<std::vector<Label>>(), reader.get<std::string>()};
}

std::vector<Agent> remaining_agents(ByteReader& reader) {
  std::vector<Agent> agents;
  while (!reader.at_end()) agents.push_back(get_agent(reader));
  return agents;
}

// Falls geometrically, and stays even so that it fills pairs of cores.
Count brood_size(Count widest, double elapsed) {
  constexpr double narrowest = 2;
  constexpr double narrow_from = 0.55;
  if (double(widest) <= narrowest) return widest;
  const double size = double(widest) * std::pow(narrowest / double(widest), std::min(1.0, elapsed / narrow_from));
  return std::min(widest, 2 * Count(std::lround(size / 2)));
}

void share_best(const Communicator& ranks, const std::vector<Hatchling>& mine, Population& population) {
  // Ties go to the first egg, which is on the lowest rank.
  const auto best = std::ranges::min_element(mine, {}, [](const Hatchling& hatchling) { return hatchling.best.merit; });
  const Agent none;
  const Agent& candidate = best == mine.end() ? none : best->best;
  const int owner = ranks.rank_of_least(candidate.merit);
  ByteWriter writer;
  if (ranks.rank() == owner) put_agent(writer, candidate);
  std::string bytes = writer.bytes();
  ranks.broadcast(bytes, owner);
  ByteReader reader(bytes, "the best agent");
  if (Agent winner = get_agent(reader); winner.merit < population.best.merit) {
    population.best = std::move(winner);
    population.history.push_back({population.generation, population.best.merit});
  }
}

void run_generation(const Communicator& ranks, Habitat& habitat, const SearchPlan& plan, Population& population) {
  const auto generation = std::uint64_t(population.generation);
  const Count run = population.generation / generations_of_run;
  const Count step = population.generation % generations_of_run;
  const bool afresh = run % runs_of_cycle == 0 || !population.best.is_valid();
  const double start = afresh ? 0 : elapsed_at_restart;
  const double elapsed = start + (1 - start) * double(step) / (generations_of_run - 1);
  if (step == 0) population.agents.assign(afresh ? 0 : population.agents.size(), population.best);
  Brood brood{habitat.alternatives(), brood_size(plan.widest_brood, elapsed), elapsed, Random({plan.seed, generation})};
  const std::vector<Egg> eggs = plan.breed(population, brood);
  const Season season{elapsed, plan.work_of_generation / Count(eggs.size()), population.best.merit, run};

  const auto share = ranks.share_of(Count(eggs.size()));
  std::vector<Hatchling> mine(share.end - share.begin);
  ranks.agree([&] {
    parallel_for(Count(mine.size()), [&](Count task, int thread) {
      const auto egg = std::uint64_t(share.begin + task);
      mine[task] = habitat.raise(eggs[egg], season, Random({plan.seed, generation, egg}).next(), thread);
    });
  });
  ByteWriter writer;
  for (const Hatchling& hatchling : mine) put_agent(writer, hatchling.last);
  const std::string all = ranks.all_gather(writer.bytes());
  ByteReader reader(all, "the population");
  population.agents = remaining_agents(reader);
  ++population.generation;
  share_best(ranks, mine, population);
}

}  // namespace

std::string Population::packed() const {
  ByteWriter writer;
  writer.put(generation).put(swarm.positions).put(swarm.velocities).put(history);
  put_agent(writer, best);
  for (const Agent& agent : agents) put_agent(writer, agent);
  return writer.bytes();
}

Population Population::unpacked(std::string_view bytes) {
  using Points = std::vector<std::vector<double>>;
  ByteReader reader(bytes, "the saved search");
  Population population{reader.get<Count>()};
  population.swarm = {reader.get<Points>(), reader.get<Points>()};
  population.history = reader.get<std::vector<Milestone>>();
  population.best = get_agent(reader);
  population.agents = remaining_agents(reader);
  return population;
}

void evolve(Runtime& runtime, Habitat& habitat, const SearchPlan& plan, Population& population,
            const std::function<bool()>& proceed) {
  while (population.generation < plan.generations) {
    run_generation(runtime.ranks, habitat, plan, population);
    runtime.progress.advance(population.generation, plan.generations);
    if (!proceed()) return;
  }
}

}  // namespace ruleveil
