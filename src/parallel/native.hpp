#pragma once

#include <mpi.h>

#include "parallel/communicator.hpp"

namespace ruleveil {

// A private duplicate of the caller's communicator. Collective.
Communicator duplicate_communicator(MPI_Comm ranks);

// For libraries that speak MPI themselves. Only for more than one rank: a lone one may not have started MPI.
MPI_Comm native_communicator(const Communicator& ranks);

// Makes MPI calls of the caller's own as one collective, so that waiting in them does not count as computing. A lone
// rank skips them.
void native_collective(const Communicator& ranks, const std::function<void()>& talk);

}  // namespace ruleveil
