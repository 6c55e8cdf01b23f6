#pragma once

#include <functional>

#include "parallel/communicator.hpp"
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
  Count work_of_island = 0;  // in one generation
  Count first_agents = 16;   // of a group
  Count last_agents = 1;
  double narrowed_at = 0.5;   // the share of the generations in which the agents fall to that number
  double migration_at = 0.7;  // when a group takes over the best agent of the earlier ones, if that is better
  std::uint64_t seed = 1;
};

// Makes the next generation. Returns false, and leaves the population as it was, if `is_dropped` is true on any rank
// once the islands are done. Collective.
bool advance_generation(const Communicator& ranks, IslandProblem& problem, const IslandPlan& plan, const Agent& first,
                        const std::function<bool()>& is_dropped, Population& population);

// Gives every rank the solutions of all agents. Collective.
void share_solutions(const Communicator& ranks, std::vector<Group>& groups);

}  // namespace ruleveil
