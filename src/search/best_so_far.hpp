#pragma once

#include "parallel/communicator.hpp"
#include "search/population.hpp"

namespace ruleveil {

// The best agent that one rank's islands have passed through since the ranks last met.
class BestSoFar {
 public:
  explicit BestSoFar(const Merit& to_beat) : best_{to_beat} {}

  const Merit& merit() const { return best_.merit; }
  // A tie goes to the agent with the lower order, which must not depend on the ranks, and must rise from call to call.
  void offer(Agent agent, Count generation, Count order);
  // Gives the population the best of all ranks, which an Allreduce finds, and the milestones on the way. Collective.
  void add_to(const Communicator& ranks, Population& population) const;

 private:
  struct Find {
    Count order = 0;
    Milestone milestone;
  };

  Agent best_;
  std::vector<Find> finds_;
};

}  // namespace ruleveil
