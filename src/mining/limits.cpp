#include "mining/limits.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "ruleveil/error.hpp"

namespace ruleveil {

namespace {

constexpr Count megabyte = 1'000'000;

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

}  // namespace

Count default_memory_megabytes() {
  static const Count megabytes = std::min<Count>(4000, granted_bytes() / 2 / megabyte);
  return megabytes;
}

void MiningLimits::check_itemsets(Count found) const {
  if (found <= max_itemsets) return;
  throw input_error(fmt::format(
      "there are more than {} frequent itemsets; raise --min-support or --min-count, give --max-length, or raise "
      "--max-itemsets",
      max_itemsets));
}

void MiningLimits::check_rules(Count found) const {
  if (found <= max_rules) return;
  throw input_error(fmt::format(
      "there are more than {} rules; raise --min-support or --min-confidence, give --max-length or --max-consequent, "
      "or raise --max-rules",
      max_rules));
}

void MiningLimits::check_memory(Count bytes) const {
  if (bytes / megabyte < max_memory_megabytes) return;
  throw input_error(fmt::format(
      "the itemsets or rules need more than {} MB of memory; raise --min-support or --min-count, give --max-length, "
      "or raise --max-memory",
      max_memory_megabytes));
}

}  // namespace ruleveil
