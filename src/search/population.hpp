#pragma once

#include "core/bytes.hpp"
#include "core/random.hpp"
#include "search/gravitation.hpp"
#include "search/island_problem.hpp"

namespace ruleveil {

// Agents that compete with each other, and share some islands.
struct Group {
  std::vector<Agent> agents;
  Swarm swarm;  // of a gravitational search

  const Agent& leader() const { return *std::ranges::min_element(agents, {}, &Agent::merit); }
};

struct Milestone {
  Count generation = 0;
  Merit merit = no_merit;
};

// All that a search carries from one generation to the next. It is the same on every rank, except that a group
// may be empty on a rank that has none of its islands.
struct Population {
  Count generation = 0;
  std::vector<Group> groups;
  Agent best;
  std::vector<Milestone> history;  // each improvement of the best

  // Makes a valid agent the best, unless there is one already, as in a resumed search.
  void start_from(const Agent& first);

  std::string packed() const;
  static Population unpacked(std::string_view bytes);
};

void put_agent(ByteWriter& writer, const Agent& agent);
Agent get_agent(ByteReader& reader);
void put_group(ByteWriter& writer, const Group& group);
Group get_group(ByteReader& reader);

// The situation in which a group breeds.
struct Brood {
  const std::vector<std::vector<Label>>& alternatives;
  const Agent& first;  // a plain solution, for a group that has no agents yet
  Count size = 0;
  double elapsed = 0;
  Random random;

  const Agent* first_parent() const { return first.is_valid() ? &first : nullptr; }
  // The label that most dimensions may take.
  Label commonest_label() const;
};

// Plans the next generation from the agents that the last one gave, which are in the order of its offspring.
using Breeding = std::vector<Offspring> (*)(const std::vector<Agent>& agents, Swarm& swarm, Brood& brood);

std::vector<Offspring> breed_cuckoos(const std::vector<Agent>& agents, Swarm& swarm, Brood& brood);
std::vector<Offspring> breed_masses(const std::vector<Agent>& agents, Swarm& swarm, Brood& brood);

}  // namespace ruleveil
