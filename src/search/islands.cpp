#include "search/islands.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "parallel/long_turn.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

// One offspring, and the consecutive islands that work on it.
struct Assignment {
  std::size_t group = 0;
  Offspring offspring;
  Stage stage;
  std::uint64_t key = 0;
  Count first_island = 0;
  Count islands = 1;

  // Islands that each start by choosing anew have no common plan to improve.
  bool is_merged() const { return islands > 1 && offspring.parent != nullptr && offspring.choices.empty(); }
};

double elapsed_at(const IslandPlan& plan, Count generation) {
  return plan.generations > 1 ? double(generation) / double(plan.generations - 1) : 1;
}

Count agents_at(const IslandPlan& plan, double elapsed) {
  const auto first = double(std::min(plan.first_agents, plan.islands_of_group));
  const double last = std::min(first, double(plan.last_agents));
  return std::lround(first * std::pow(last / first, std::min(1.0, elapsed / plan.narrowed_at)));
}

const Agent* best_of(const std::vector<Agent>& agents) {
  return agents.empty() ? nullptr : &*std::ranges::min_element(agents, {}, &Agent::merit);
}

void migrate(std::vector<Group>& groups) {
  Agent best;
  for (Group& group : groups) {
    const Agent* leader = best_of(group.agents);
    if (leader != nullptr && leader->merit < best.merit) {
      best = *leader;
    } else if (best.is_valid()) {
      std::ranges::fill(group.agents, best);
    }
  }
}

// Each solution follows the place of its agent.
void take_solutions(std::string_view bytes, const std::vector<Agent*>& agents) {
  for (ByteReader reader(bytes, "the solutions of a population"); !reader.at_end();) {
    Agent& agent = *agents[reader.get<Count>()];
    agent.solution = reader.get<std::string>();
  }
}

std::vector<Agent*> agents_of(std::vector<Group>& groups) {
  std::vector<Agent*> agents;
  for (Group& group : groups) {
    for (Agent& agent : group.agents) agents.push_back(&agent);
  }
  return agents;
}

class Generation {
 public:
  Generation(const Communicator& ranks, IslandProblem& problem, const IslandPlan& plan, const Agent& first,
             const Population& population)
      : ranks_(ranks), problem_(problem), islands_of_group_(plan.islands_of_group) {
    const double elapsed = elapsed_at(plan, population.generation);
    for (std::size_t group = 0; group < population.groups.size(); ++group) {
      const std::vector<Agent>& agents = population.groups[group].agents;
      Brood brood{problem.alternatives(), first, agents_at(plan, elapsed), elapsed,
                  Random({plan.seed, std::uint64_t(population.generation), group})};
      groups_.push_back({{}, population.groups[group].swarm});
      const std::vector<Offspring> offspring = plan.breed(agents, groups_.back().swarm, brood);
      const Stage stage{elapsed, plan.work_of_island, agents.empty() ? first.merit : best_of(agents)->merit,
                        population.best.merit};
      const auto size = std::ssize(offspring);
      for (Count place = 0; place < size; ++place) {
        const Count islands = (plan.islands_of_group + size - 1 - place) / size;
        assignments_.push_back({group, offspring[place], stage, brood.random.next(), std::ssize(islands_), islands});
        islands_.insert(islands_.end(), islands, std::ssize(assignments_) - 1);
      }
    }
  }

  // Refines on this rank's islands, and sends their results to the ranks that merge them.
  void refine() {
    const auto share = ranks_.share_of(std::ssize(islands_));
    std::vector<IslandResult> results(share.end - share.begin);
    ranks_.agree([&] {
      const LongTurn turn;
      parallel_for(std::ssize(results), [&](Count task, int thread) {
        const Count island = share.begin + task;
        const Assignment& assignment = assignments_[islands_[island]];
        results[task] = problem_.refine(assignment.offspring, assignment.stage, assignment.is_merged(),
                                        hash_with(assignment.key, island - assignment.first_island), thread);
      });
    });
    drop_beaten_solutions(results, share.begin);
    const auto merging = own_assignments();
    std::vector<std::string> outgoing(ranks_.size());
    for (Count task = 0; task < std::ssize(results); ++task) {
      const Count assignment = islands_[share.begin + task];
      IslandResult result = std::move(results[task]);
      ByteWriter writer;
      put_agent(writer.put(assignment).put(result.improvements), result.last);
      outgoing[rank_of(assignments_[assignment].first_island)] += writer.bytes();
      offer_best(std::move(result.best), share.begin + task);
    }
    arrived_.resize(merging.end - merging.begin);
    for (const std::string& message : ranks_.exchange(std::move(outgoing))) {
      for (ByteReader reader(message, "an island's result"); !reader.at_end();) {
        IslandResult& result = arrived_[reader.get<Count>() - merging.begin].emplace_back();
        result.improvements = reader.get<std::string>();
        result.last = get_agent(reader);
      }
    }
  }

  // The groups of the next generation.
  std::vector<Group> merge() {
    const Count first = own_assignments().begin;
    std::vector<IslandResult> merged(arrived_.size());
    ranks_.agree([&] {
      parallel_for(std::ssize(merged), [&](Count task, int thread) {
        const Assignment& assignment = assignments_[first + task];
        merged[task] = assignment.is_merged()
                           ? problem_.merge(arrived_[task], assignment.stage, scramble(assignment.key), thread)
                           : std::move(*std::ranges::min_element(arrived_[task], {},
                                                                 [](const auto& one) { return one.last.cost; }));
      });
    });
    // Every rank breeds every group, but only those with its islands need its solutions.
    ByteWriter without_solutions;
    std::vector<std::string> solutions(ranks_.size());
    for (Count task = 0; task < std::ssize(merged); ++task) {
      ByteWriter solution;
      solution.put(first + task).put(std::exchange(merged[task].last.solution, {}));
      const Count first_island = Count(assignments_[first + task].group) * islands_of_group_;
      for (int rank = rank_of(first_island); rank <= rank_of(first_island + islands_of_group_ - 1); ++rank) {
        solutions[rank] += solution.bytes();
      }
      put_agent(without_solutions, merged[task].last);
      offer_best(std::move(merged[task].best), std::ssize(islands_) + first + task);
    }
    const std::string all = ranks_.all_gather(without_solutions.bytes());
    ByteReader reader(all, "the population");
    for (const Assignment& assignment : assignments_) groups_[assignment.group].agents.push_back(get_agent(reader));
    const std::vector<Agent*> agents = agents_of(groups_);
    for (const std::string& message : ranks_.exchange(std::move(solutions))) take_solutions(message, agents);
    return std::move(groups_);
  }

  // The best agent that any island passed through, found by Allreduce.
  Agent best() const {
    const Merit& merit = best_.merit;
    const int owner = ranks_.rank_of_least({merit[0], merit[1], merit[2], best_order_});
    ByteWriter writer;
    if (ranks_.rank() == owner) put_agent(writer, best_);
    std::string bytes = writer.bytes();
    ranks_.broadcast(bytes, owner);
    ByteReader reader(bytes, "the best agent");
    return get_agent(reader);
  }

 private:
  // The inverse of Communicator::share_of.
  int rank_of(Count island) const { return int(((island + 1) * ranks_.size() - 1) / std::ssize(islands_)); }

  // An assignment is merged on the rank of its first island, which has just worked on much the same solution.
  Communicator::Range own_assignments() const {
    const auto first_from = [&](Count island) {
      return std::ranges::lower_bound(assignments_, island, {}, &Assignment::first_island) - assignments_.begin();
    };
    const auto share = ranks_.share_of(std::ssize(islands_));
    return {first_from(share.begin), first_from(share.end)};
  }

  // Only the first of an assignment's cheapest solutions is built on, so the others need not be sent.
  void drop_beaten_solutions(std::vector<IslandResult>& results, Count first_island) const {
    Agent* cheapest = nullptr;
    for (Count task = 0; task < std::ssize(results); ++task) {
      Agent* next = &results[task].last;
      if (cheapest == nullptr || islands_[first_island + task] != islands_[first_island + task - 1]) {
        cheapest = next;
      } else {
        (next->cost < cheapest->cost ? std::exchange(cheapest, next) : next)->solution.clear();
      }
    }
  }

  // Ties go to the first in an order that does not depend on the ranks. Callers keep to that order.
  void offer_best(Agent agent, Count order) {
    if (!is_better(agent.merit, best_.merit)) return;
    best_ = std::move(agent);
    best_order_ = order;
  }

  const Communicator& ranks_;
  IslandProblem& problem_;
  Count islands_of_group_;
  std::vector<Assignment> assignments_;
  std::vector<Count> islands_;                      // the assignment of each
  std::vector<std::vector<IslandResult>> arrived_;  // by this rank's assignments
  std::vector<Group> groups_;
  Agent best_;
  Count best_order_ = 0;
};

}  // namespace

bool advance_generation(const Communicator& ranks, IslandProblem& problem, const IslandPlan& plan, const Agent& first,
                        const std::function<bool()>& is_dropped, Population& population) {
  population.groups.resize(plan.groups);
  Generation generation(ranks, problem, plan, first, population);
  generation.refine();
  std::vector<Group> groups = generation.merge();
  if (ranks.any(is_dropped())) return false;
  population.groups = std::move(groups);
  ++population.generation;
  if (population.generation == Count(plan.migration_at * double(plan.generations))) {
    share_solutions(ranks, population.groups);
    migrate(population.groups);
  }
  if (Agent best = generation.best(); is_better(best.merit, population.best.merit)) {
    population.best = std::move(best);
    population.history.push_back({population.generation, population.best.merit});
  }
  return true;
}

void share_solutions(const Communicator& ranks, std::vector<Group>& groups) {
  const std::vector<Agent*> agents = agents_of(groups);
  std::vector<Count> senders(agents.size());
  std::ranges::transform(agents, senders.begin(),
                         [&](const Agent* agent) { return agent->solution.empty() ? ranks.size() : ranks.rank(); });
  ranks.minimum(senders);
  ByteWriter writer;
  for (Count place = 0; place < std::ssize(agents); ++place) {
    if (senders[place] == ranks.rank()) writer.put(place).put(agents[place]->solution);
  }
  take_solutions(ranks.all_gather(writer.bytes()), agents);
}

}  // namespace ruleveil
