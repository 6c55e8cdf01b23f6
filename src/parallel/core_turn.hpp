#pragma once

#include <sched.h>

namespace ruleveil {

// Ranks that outnumber the cores would be switched every few milliseconds, and refill the caches each time. That wastes
// time, and would count in their critical seconds. So such a rank, if it has one thread, waits for a core and has it to
// itself while one of these lives. It must make no collective call meanwhile, since the others may be waiting for it.
class CoreTurn {
 public:
  CoreTurn();
  CoreTurn(const CoreTurn&) = delete;
  CoreTurn& operator=(const CoreTurn&) = delete;
  // Sleeps until the node's other ranks have had their turns. A rank that waited in MPI would take time from them.
  ~CoreTurn();

 private:
  int turns_file_ = -1;  // the node's ranks lock its bytes: first one for each core, then one for each turn
  cpu_set_t allowed_cores_{};
};

}  // namespace ruleveil
