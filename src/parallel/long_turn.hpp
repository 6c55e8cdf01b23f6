#pragma once

#include <cstdint>
#include <optional>

namespace ruleveil {

// Ranks that outnumber the cores take turns on them, and refill the caches at each turn. That would also count in
// their critical seconds. While one of these lives, such a rank asks for long turns, which Linux grants from version
// 6.12 on. It must make no collective call meanwhile, since each time that MPI gave way would cost it a whole turn.
class LongTurn {
 public:
  LongTurn();
  LongTurn(const LongTurn&) = delete;
  LongTurn& operator=(const LongTurn&) = delete;
  // Sleeps until the node's other ranks have had theirs. A rank that waited in MPI would cut their turns short.
  ~LongTurn();

 private:
  int job_folder_ = -1;  // each rank holds a shared lock on it during its turn
  std::optional<std::uint64_t> nanoseconds_before_;
};

}  // namespace ruleveil
