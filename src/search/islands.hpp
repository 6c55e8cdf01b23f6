#pragma once

#include <functional>

#include "parallel/teams.hpp"
#include "search/population.hpp"

// A population search on logical islands. An island is one thread's share of a generation's work. At first each agent
// has an island of its own. As the agents become fewer, several islands refine each one, and their improvements are
// merged, so that every island is of use to the end. Islands are dealt to whatever ranks and threads there are.
namespace ruleveil {

struct IslandPlan {
  Breeding breed = breed_cuckoos;
  Count groups = 1;  // none takes notice of a later one, so more groups never give a worse result
  Count islands_of_group = 16;
  Count generations = 32;
  Count work_of_island = 0;         // in one generation
  Count work_between_meetings = 0;  // of one rank
  Count first_agents = 16;          // of a group
  Count last_agents = 1;
  double narrowed_at = 0.5;   // the share of the generations in which the agents fall to that number
  double migration_at = 0.7;  // when a group takes over the best agent of the earlier ones, if that is better
  std::uint64_t seed = 1;
};

// Ranks that have no group in common need not wait for each other, so they work in teams.
class IslandSearch {
 public:
  // `first` is a plain solution to start from. Collective.
  IslandSearch(const Communicator& ranks, IslandProblem& problem, const IslandPlan& plan, const Agent& first);

  // How many generations the teams should make before they meet. The result is the same for any number.
  Count generations_between_meetings() const;
  // Makes up to so many generations. Returns false, and leaves the population as it was, if `is_dropped` is true on any
  // rank after one of them. Collective.
  bool advance(Count most_generations, const std::function<bool()>& is_dropped, Population& population) const;

  IslandProblem& problem;
  IslandPlan plan;
  const Agent& first;
  const Teams teams;
};

// Gives every rank all groups. Collective.
void share_groups(const Communicator& ranks, std::vector<Group>& groups);

}  // namespace ruleveil
