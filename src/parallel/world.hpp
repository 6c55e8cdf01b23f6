#pragma once

#include <functional>

#include "parallel/communicator.hpp"
#include "ruleveil/error.hpp"

namespace ruleveil {

// Whether mpirun or srun started this process.
bool was_launched();

// For programs, not for the library: starts MPI if a launcher started this process, and runs `job` on all its ranks
// with their shares of a node's cores and memory. An error reaches `print` once and ends every rank, even if only one
// of them met it.
ExitStatus run_world(const std::function<ExitStatus(const Communicator&)>& job,
                     const std::function<void(const Error&)>& print);

}  // namespace ruleveil
