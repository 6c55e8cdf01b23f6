#pragma once

#include "parallel/communicator.hpp"

namespace ruleveil {

// A job's ranks, split into equal teams of consecutive ranks that can work without waiting for each other.
class Teams {
 public:
  // `count` must divide the number of ranks. Collective.
  Teams(const Communicator& ranks, int count);

  const Communicator& all() const { return all_; }
  const Communicator& own() const { return own_; }
  int count() const { return all_.size() / own_.size(); }

  // Runs work that makes collective calls on own() alone. An Error that one team throws is thrown on all ranks. In the
  // job's critical time, the work counts as the critical time of the slowest team. Collective.
  void run(const std::function<void()>& work) const;

 private:
  Communicator all_;
  Communicator own_;
};

}  // namespace ruleveil
