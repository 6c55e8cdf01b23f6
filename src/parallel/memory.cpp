#include "parallel/memory.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "parallel/control_groups.hpp"

namespace ruleveil {
namespace {

Count granted_bytes() {
  std::ifstream groups("/proc/self/cgroup");
  return std::min(Count(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE),
                  memory_limit_of_groups(groups, "/sys/fs/cgroup"));
}

Count& own_bytes() {
  static Count bytes = granted_bytes();
  return bytes;
}

}  // namespace

Count memory_of_rank() { return own_bytes(); }

void share_memory(const Communicator& ranks, int ranks_on_node) {
  own_bytes() = ranks.minimum(granted_bytes() / ranks_on_node);
}

// These are the highest values to which glibc would raise its limits by itself.
void reuse_freed_memory() {
#ifdef __GLIBC__
  constexpr int largest_reused_block = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, largest_reused_block);
  mallopt(M_TRIM_THRESHOLD, 2 * largest_reused_block);
#endif
}

}  // namespace ruleveil
