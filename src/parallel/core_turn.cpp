#include "parallel/core_turn.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <string_view>

#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

constexpr off_t byte_of_first_turn = CPU_SETSIZE;
constexpr off_t to_the_end = 0;

// A failure only costs time, so it is not reported.
void lock_bytes(int file, short kind, off_t start, off_t length) {
  struct flock range = {.l_type = kind, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
  fcntl(file, F_OFD_SETLKW, &range);
}

// Each turn appends a byte, so the file's length numbers the turns of all ranks.
off_t number_of_new_turn(int file) { return write(file, "", 1) == 1 ? lseek(file, 0, SEEK_CUR) : 0; }

int core_of_turn(off_t turn, const cpu_set_t& allowed) {
  off_t to_skip = turn % CPU_COUNT(&allowed);
  int core = 0;
  while (!CPU_ISSET(core, &allowed) || to_skip-- > 0) ++core;
  return core;
}

}  // namespace

CoreTurn::CoreTurn() {
  // Open MPI's mpirun sets both, and removes the folder when the job ends.
  const char* is_oversubscribed = std::getenv("OMPI_MCA_mpi_oversubscribe");
  const char* folder = std::getenv("OMPI_MCA_orte_jobfam_session_dir");
  if (is_oversubscribed == nullptr || std::string_view(is_oversubscribed) != "1" || folder == nullptr) return;
  if (thread_count() > 1 || sched_getaffinity(0, sizeof allowed_cores_, &allowed_cores_) != 0) return;
  const std::string path = std::string(folder) + "/ruleveil-turns";
  turns_file_ = open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (turns_file_ < 0) return;
  const off_t turn = number_of_new_turn(turns_file_);
  const int core = core_of_turn(turn, allowed_cores_);
  lock_bytes(turns_file_, F_WRLCK, byte_of_first_turn + turn, 1);
  lock_bytes(turns_file_, F_WRLCK, core, 1);
  cpu_set_t own_core;
  CPU_ZERO(&own_core);
  CPU_SET(core, &own_core);
  sched_setaffinity(0, sizeof own_core, &own_core);
}

CoreTurn::~CoreTurn() {
  if (turns_file_ < 0) return;
  sched_setaffinity(0, sizeof allowed_cores_, &allowed_cores_);
  lock_bytes(turns_file_, F_UNLCK, 0, to_the_end);
  // Read locks do not wait for each other, so all ranks wake together, before any of them begins its next turn.
  lock_bytes(turns_file_, F_RDLCK, byte_of_first_turn, to_the_end);
  close(turns_file_);
}

}  // namespace ruleveil
