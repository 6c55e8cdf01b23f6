#include "search/islands.hpp"

#include <algorithm>
#include <numeric>

#include "search/generation.hpp"

namespace ruleveil {
namespace {

void migrate(std::vector<Group>& groups) {
  Agent best;
  for (Group& group : groups) {
    if (group.leader().merit < best.merit) {
      best = group.leader();
    } else if (best.is_valid()) {
      std::ranges::fill(group.agents, best);
    }
  }
}

}  // namespace

IslandSearch::IslandSearch(const Communicator& ranks, IslandProblem& its_problem, const IslandPlan& its_plan,
                           const Agent& its_first)
    : problem(its_problem),
      plan(its_plan),
      first(its_first),
      teams(ranks, int(std::gcd(Count(ranks.size()), plan.groups))) {}

Count IslandSearch::generations_between_meetings() const {
  if (teams.count() == 1) return 1;
  const Count islands = plan.groups * plan.islands_of_group;
  const Count islands_of_rank = (islands + teams.all().size() - 1) / teams.all().size();
  return std::max<Count>(1, plan.work_between_meetings / islands_of_rank / std::max<Count>(1, plan.work_of_island));
}

bool IslandSearch::advance(Count most_generations, const std::function<bool()>& is_dropped,
                           Population& population) const {
  const auto migration = Count(plan.migration_at * double(plan.generations));
  const Count end = std::min(population.generation + most_generations,
                             population.generation < migration ? migration : plan.generations);
  population.groups.resize(plan.groups);
  std::vector<Group> groups;
  BestSoFar best(population.best.merit);
  bool has_stopped = false;
  teams.run([&] {
    for (Count number = population.generation; number < end && !has_stopped; ++number) {
      groups = next_generation(*this, number, groups.empty() ? population.groups : groups, best);
      has_stopped = teams.own().any(is_dropped());
    }
  });
  if (teams.all().any(has_stopped)) return false;
  population.groups = std::move(groups);
  population.generation = end;
  best.add_to(teams.all(), population);
  if (end == migration) {
    share_groups(teams.all(), population.groups);
    migrate(population.groups);
  }
  return true;
}

void share_groups(const Communicator& ranks, std::vector<Group>& groups) {
  std::vector<Count> senders(groups.size());
  std::ranges::transform(groups, senders.begin(),
                         [&](const Group& group) { return group.agents.empty() ? ranks.size() : ranks.rank(); });
  ranks.minimum(senders);
  ByteWriter writer;
  for (std::size_t place = 0; place < groups.size(); ++place) {
    if (senders[place] == ranks.rank()) put_group(writer.put(place), groups[place]);
  }
  const std::string all = ranks.all_gather(writer.bytes());
  for (ByteReader reader(all, "the groups of a population"); !reader.at_end();) {
    Group& group = groups[reader.get<std::size_t>()];
    group = get_group(reader);
  }
}

}  // namespace ruleveil
