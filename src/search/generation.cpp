#include "search/generation.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "parallel/core_turn.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

// One offspring, and the consecutive islands that work on it.
struct Assignment {
  Offspring offspring;
  Count place = 0;  // in its group
  Stage stage;
  std::uint64_t key = 0;
  Count islands = 1;
  Count first_island = 0;
  std::vector<IslandResult> arrived;  // on the rank of its first island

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

class Generation {
 public:
  Generation(const IslandSearch& search, Count number, const std::vector<Group>& groups, BestSoFar& best)
      : search_(search),
        team_(search.teams.own()),
        number_(number),
        best_(best),
        islands_(search.plan.groups * search.plan.islands_of_group),
        share_(search.teams.all().share_of(islands_)),
        groups_(groups.size()) {
    if (share_.begin == share_.end) return;
    for (Count group = group_of(share_.begin); group <= group_of(share_.end - 1); ++group) breed(group, groups[group]);
  }

  // Refines on this rank's islands, and sends their results to the ranks that merge them.
  void refine() {
    std::vector<IslandResult> results(share_.end - share_.begin);
    team_.agree([&] {
      const CoreTurn turn;
      parallel_for(std::ssize(results), [&](Count task, int thread) {
        const Count island = share_.begin + task;
        const Assignment& assignment = assignment_of(island);
        results[task] = search_.problem.refine(assignment.offspring, assignment.stage, assignment.is_merged(),
                                               hash_with(assignment.key, island - assignment.first_island), thread);
      });
    });
    drop_beaten_solutions(results);
    std::vector<std::string> outgoing(team_.size());
    for (Count island = share_.begin; island < share_.end; ++island) {
      IslandResult result = std::move(results[island - share_.begin]);
      ByteWriter writer;
      put_agent(writer.put(island).put(result.improvements), result.last);
      // That rank has just worked on much the same solution.
      outgoing[member_with(assignment_of(island).first_island)] += writer.bytes();
      offer_best(std::move(result.best), island);
    }
    for (const std::string& message : team_.exchange(std::move(outgoing))) {
      for (ByteReader reader(message, "an island's result"); !reader.at_end();) {
        IslandResult& result = assignment_of(reader.get<Count>()).arrived.emplace_back();
        result.improvements = reader.get<std::string>();
        result.last = get_agent(reader);
      }
    }
  }

  // Makes one agent of each assignment's results, and sends it to the ranks with islands of its group.
  std::vector<Group> merge() {
    std::erase_if(assignments_, [](const Assignment& assignment) { return assignment.arrived.empty(); });
    std::vector<IslandResult> merged(assignments_.size());
    team_.agree([&] {
      parallel_for(std::ssize(merged), [&](Count task, int thread) {
        Assignment& assignment = assignments_[task];
        merged[task] =
            assignment.is_merged()
                ? search_.problem.merge(assignment.arrived, assignment.stage, scramble(assignment.key), thread)
                : std::move(*std::ranges::min_element(assignment.arrived, {},
                                                      [](const IslandResult& one) { return one.last.cost; }));
      });
    });
    std::vector<std::string> outgoing(team_.size());
    for (std::size_t task = 0; task < merged.size(); ++task) {
      const Count first_island = assignments_[task].first_island;
      ByteWriter writer;
      put_agent(writer.put(group_of(first_island)).put(assignments_[task].place), merged[task].last);
      for (const int member : members_with(group_of(first_island))) outgoing[member] += writer.bytes();
      offer_best(std::move(merged[task].best), islands_ + first_island);
    }
    for (const std::string& message : team_.exchange(std::move(outgoing))) {
      for (ByteReader reader(message, "a group's agents"); !reader.at_end();) {
        Group& group = groups_[reader.get<Count>()];
        Agent& agent = group.agents[reader.get<Count>()];
        agent = get_agent(reader);
      }
    }
    return std::move(groups_);
  }

 private:
  void breed(Count group, const Group& parents) {
    const IslandPlan& plan = search_.plan;
    const double elapsed = elapsed_at(plan, number_);
    Brood brood{search_.problem.alternatives(), search_.first, agents_at(plan, elapsed), elapsed,
                Random({plan.seed, std::uint64_t(number_), std::uint64_t(group)})};
    groups_[group].swarm = parents.swarm;
    const std::vector<Offspring> offspring = plan.breed(parents.agents, groups_[group].swarm, brood);
    const Agent& leader = parents.agents.empty() ? search_.first : parents.leader();
    const Stage stage{elapsed, plan.work_of_island, leader.merit, best_.merit()};
    const auto size = std::ssize(offspring);
    groups_[group].agents.resize(size);
    std::vector<Assignment> assignments;
    for (Count place = 0; place < size; ++place) {
      const Count islands = (plan.islands_of_group + size - 1 - place) / size;
      assignments.push_back({offspring[place], place, stage, brood.random.next(), islands});
    }
    // Offspring of one kind are neighbours, and only some kinds need merging. Mixing them evens out the ranks' work.
    std::ranges::sort(assignments, {}, [](const Assignment& one) { return std::uint64_t(one.place) * golden_step; });
    Count first_island = group * plan.islands_of_group;
    for (Assignment& assignment : assignments) {
      assignment.first_island = first_island;
      first_island += assignment.islands;
      assignments_.push_back(std::move(assignment));
    }
  }

  Count group_of(Count island) const { return island / search_.plan.islands_of_group; }

  Assignment& assignment_of(Count island) {
    return *std::prev(std::ranges::upper_bound(assignments_, island, {}, &Assignment::first_island));
  }

  // The inverse of Communicator::share_of, as a rank in the team.
  int member_with(Count island) const {
    return int(((island + 1) * search_.teams.all().size() - 1) / islands_) % team_.size();
  }

  std::set<int> members_with(Count group) const {
    std::set<int> members;
    const Count islands = search_.plan.islands_of_group;
    for (Count place = 0; place < islands; ++place) members.insert(member_with(group * islands + place));
    return members;
  }

  // Only the first of an assignment's cheapest solutions is built on, so the others need not be sent.
  void drop_beaten_solutions(std::vector<IslandResult>& results) {
    Agent* cheapest = nullptr;
    for (Count island = share_.begin; island < share_.end; ++island) {
      Agent* next = &results[island - share_.begin].last;
      if (cheapest == nullptr || island == assignment_of(island).first_island) {
        cheapest = next;
      } else {
        (next->cost < cheapest->cost ? std::exchange(cheapest, next) : next)->solution.clear();
      }
    }
  }

  // A generation has a place for each island's result, and then one for each merge that there may be.
  void offer_best(Agent agent, Count place) {
    best_.offer(std::move(agent), number_ + 1, 2 * islands_ * number_ + place);
  }

  const IslandSearch& search_;
  const Communicator& team_;
  Count number_;
  BestSoFar& best_;
  Count islands_;  // of all groups
  Communicator::Range share_;
  std::vector<Assignment> assignments_;
  std::vector<Group> groups_;
};

}  // namespace

std::vector<Group> next_generation(const IslandSearch& search, Count number, const std::vector<Group>& groups,
                                   BestSoFar& best) {
  Generation generation(search, number, groups, best);
  generation.refine();
  return generation.merge();
}

}  // namespace ruleveil
