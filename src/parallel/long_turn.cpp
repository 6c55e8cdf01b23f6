#include "parallel/long_turn.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>
#include <utility>

namespace ruleveil {
namespace {

// The kernel's struct sched_attr, whose header clashes with <sched.h>.
struct SchedulingAttributes {
  std::uint32_t size = sizeof(SchedulingAttributes);
  std::uint32_t policy = 0;
  std::uint64_t flags = 0;
  std::int32_t nice = 0;
  std::uint32_t priority = 0;
  std::uint64_t runtime = 0;
  std::uint64_t deadline = 0;
  std::uint64_t period = 0;
};

// Returns the length of the calling thread's turns before, or nothing if it could not be changed.
std::optional<std::uint64_t> set_turn(std::uint64_t nanoseconds) {
  SchedulingAttributes attributes;
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0) return std::nullopt;
  // Under other policies the field means something else.
  if (attributes.policy != SCHED_OTHER && attributes.policy != SCHED_BATCH) return std::nullopt;
  const std::uint64_t before = std::exchange(attributes.runtime, nanoseconds);
  return syscall(SYS_sched_setattr, 0, &attributes, 0) == 0 ? std::optional(before) : std::nullopt;
}

}  // namespace

LongTurn::LongTurn() {
  constexpr std::uint64_t longest_turn = 100'000'000;
  // Open MPI's mpirun sets both.
  const char* is_oversubscribed = std::getenv("OMPI_MCA_mpi_oversubscribe");
  const char* folder = std::getenv("OMPI_MCA_orte_jobfam_session_dir");
  if (is_oversubscribed == nullptr || std::string_view(is_oversubscribed) != "1" || folder == nullptr) return;
  job_folder_ = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (job_folder_ < 0) return;
  flock(job_folder_, LOCK_SH);
  nanoseconds_before_ = set_turn(longest_turn);
  sched_yield();  // the turn that has begun is still a short one
}

LongTurn::~LongTurn() {
  if (job_folder_ < 0) return;
  flock(job_folder_, LOCK_EX);
  close(job_folder_);
  if (nanoseconds_before_) set_turn(*nanoseconds_before_);
}

}  // namespace ruleveil
