#include "parallel/world.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "parallel/launcher.hpp"
#include "parallel/native.hpp"
#include "parallel/node.hpp"

namespace ruleveil {
namespace {

using namespace std::chrono_literals;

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
    if (launch().kind == Launch::Kind::unconnected) {
      throw input_error("these tasks cannot reach each other; start them with srun --mpi=pmix, or with mpirun");
    }
    const Communicator alone;
    share_node(alone);
    return job(alone);
  } catch (const std::exception&) {
    const Error error = current_error();
    print(error);
    return error.status();
  }
}

// An MPI library that does not understand its launcher makes each process a world of its own.
void require_all_tasks(const Communicator& ranks) {
  if (ranks.size() > 1 || launch().tasks <= 1) return;
  std::string library(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
  int length = 0;
  MPI_Get_library_version(library.data(), &length);
  throw input_error(fmt::format(
      "the launcher does not match the MPI library ({}), so its {} tasks cannot reach each other; start them with "
      "that library's own mpirun, or with srun --mpi=pmix",
      library.substr(0, std::strcspn(library.c_str(), ",\n")), launch().tasks));
}

// srun gives standard input to every task, and stalls when one of them does not take it.
void discard_standard_input() {
  std::thread([] {
    std::array<char, 4096> ignored{};
    while (read(STDIN_FILENO, ignored.data(), ignored.size()) > 0) {
    }
  }).detach();
}

ExitStatus run_launched(const std::function<ExitStatus(const Communicator&)>& job,
                        const std::function<void(const Error&)>& print) {
  const Communicator ranks = duplicate_communicator(MPI_COMM_WORLD);
  share_node(ranks);
  try {
    require_all_tasks(ranks);
    if (!ranks.is_root()) discard_standard_input();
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

bool was_launched() { return launch().kind == Launch::Kind::ranks; }

ExitStatus run_world(const std::function<ExitStatus(const Communicator&)>& job,
                     const std::function<void(const Error&)>& print) {
  if (!was_launched()) return run_alone(job, print);
  // Open MPI's ompio reports success on a full disk, so ROMIO comes first where there is one.
  setenv("OMPI_MCA_io_ompio_priority", "1", 0);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  const ExitStatus status = run_launched(job, print);
  MPI_Finalize();
  return status;
}

}  // namespace ruleveil
