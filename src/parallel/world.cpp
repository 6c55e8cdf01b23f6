#include "parallel/world.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <thread>

#include "parallel/memory.hpp"
#include "parallel/native.hpp"

namespace ruleveil {
namespace {

using namespace std::chrono_literals;

int number_in_environment(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? 0 : std::atoi(text);
}

// A core that several ranks of a node may run on is split between them.
int own_share_of_cores(MPI_Comm node) {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> sharers(CPU_SETSIZE);
  for (int core = 0; core < CPU_SETSIZE; ++core) sharers[core] = CPU_ISSET(core, &allowed) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, sharers.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, node);
  double share = 1e-6;  // so that rounding errors do not cost a core
  for (int core = 0; core < CPU_SETSIZE; ++core) share += CPU_ISSET(core, &allowed) ? 1.0 / sharers[core] : 0;
  return std::max(1, int(share));
}

void set_default_threads(int cores) {
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return;
  const int granted = number_in_environment("SLURM_CPUS_PER_TASK");
  omp_set_num_threads(granted > 0 ? std::min(cores, granted) : cores);
}

void share_node(const Communicator& ranks) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int ranks_on_node = 0;
  MPI_Comm_size(node, &ranks_on_node);
  share_memory(ranks, ranks_on_node);
  set_default_threads(own_share_of_cores(node));
  MPI_Comm_free(&node);
}

// Whether every rank comes here soon. Ranks give up at different times, so that one of them reports a failure.
bool all_arrive(MPI_Comm meeting, int rank) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(meeting, &request);
  const auto deadline = std::chrono::steady_clock::now() + 3s + 500ms * std::log2(1.0 + rank);
  for (int arrived = 0; std::chrono::steady_clock::now() < deadline; std::this_thread::sleep_for(1ms)) {
    MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
    if (arrived != 0) return true;
  }
  return false;
}

ExitStatus run_alone(const std::function<ExitStatus(const Communicator&)>& job,
                     const std::function<void(const Error&)>& print) {
  try {
    if (number_in_environment("SLURM_STEP_NUM_TASKS") > 1) {
      throw input_error("these tasks cannot reach each other; start them with srun --mpi=pmix, or with mpirun");
    }
    set_default_threads(omp_get_num_procs());
    return job(Communicator());
  } catch (const std::exception&) {
    const Error error = current_error();
    print(error);
    return error.status();
  }
}

ExitStatus run_launched(const std::function<ExitStatus(const Communicator&)>& job,
                        const std::function<void(const Error&)>& print) {
  const Communicator ranks = duplicate_communicator(MPI_COMM_WORLD);
  share_node(ranks);
  try {
    return job(ranks);
  } catch (const std::exception&) {
    const Error error = current_error();
    // The job talks on its own duplicate, so this meeting cannot be mistaken for one of its collectives.
    if (!all_arrive(MPI_COMM_WORLD, ranks.rank())) {
      print(error);
      MPI_Abort(MPI_COMM_WORLD, int(error.status()));
    }
    if (ranks.is_root()) print(error);
    return error.status();
  }
}

}  // namespace

bool was_launched() {
  return std::getenv("PMIX_RANK") != nullptr || std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr ||
         std::getenv("PMI_RANK") != nullptr;
}

ExitStatus run_world(const std::function<ExitStatus(const Communicator&)>& job,
                     const std::function<void(const Error&)>& print) {
  if (!was_launched()) return run_alone(job, print);
  // Open MPI's default I/O layer reports success on a full disk.
  setenv("OMPI_MCA_io", "^ompio", 0);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  const ExitStatus status = run_launched(job, print);
  MPI_Finalize();
  return status;
}

}  // namespace ruleveil
