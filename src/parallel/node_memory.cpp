#include "parallel/node_memory.hpp"

#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>

#include <cstdlib>

namespace ruleveil {
namespace {

// The size is checked because a rank in a container of its own may know another segment by the same number.
std::shared_ptr<std::byte> attach_segment(int segment, std::size_t bytes) {
  shmid_ds status{};
  if (shmctl(segment, IPC_STAT, &status) != 0 || status.shm_segsz != bytes) return nullptr;
  void* start = shmat(segment, nullptr, 0);
  if (reinterpret_cast<std::intptr_t>(start) == -1) return nullptr;
  return {static_cast<std::byte*>(start), shmdt};
}

// Saves a fault on each page that another rank wrote.
void map_all_pages([[maybe_unused]] std::span<std::byte> memory) {
#ifdef MADV_POPULATE_READ
  madvise(memory.data(), memory.size(), MADV_POPULATE_READ);
#endif
}

}  // namespace

// An MPI window would need room in /dev/shm, which is small in containers, and all ranks would have to free it at once.
std::shared_ptr<const std::byte> write_once_on_node(const Communicator& ranks, std::span<const int> node,
                                                    std::size_t bytes, const std::function<void(std::byte*)>& write) {
  const bool is_first = ranks.rank() == node.front();
  std::shared_ptr<std::byte> memory;
  int segment = -1;
  if (node.size() == 1) {
    memory.reset(static_cast<std::byte*>(std::malloc(bytes)), std::free);
  } else if (is_first) {
    segment = shmget(IPC_PRIVATE, bytes, S_IRUSR | S_IWUSR);
    memory = attach_segment(segment, bytes);
    // Linux keeps the segment open to others until its last user has gone, however that one ends.
    shmctl(segment, IPC_RMID, nullptr);
  }
  segment = ranks.all_gather(std::vector{segment})[node.front()];
  if (!is_first) memory = attach_segment(segment, bytes);
  if (ranks.any(memory == nullptr)) return nullptr;
  ranks.agree([&] { write(memory.get()); });
  if (node.size() > 1) map_all_pages({memory.get(), bytes});
  return memory;
}

}  // namespace ruleveil
