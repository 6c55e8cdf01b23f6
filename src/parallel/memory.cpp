#include "parallel/memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace ruleveil {
namespace {

// A container's limit is on the root of the control groups, and a SLURM job's on a group above this process's own.
Count granted_bytes() {
  Count least = Count(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::")) continue;
    std::filesystem::path group = "/sys/fs/cgroup";
    for (const auto& part : std::filesystem::path(line.substr(3))) {
      group /= part.relative_path();
      if (Count bytes = 0; std::ifstream(group / "memory.max") >> bytes) least = std::min(least, bytes);
    }
  }
  return least;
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

}  // namespace ruleveil
