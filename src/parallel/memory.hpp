#pragma once

#include "parallel/communicator.hpp"

namespace ruleveil {

// The bytes of the machine, container or SLURM job that one rank may count on: all of them, until they are shared.
Count memory_of_rank();

// Every rank gets the least share of any node, so that all of them refuse the same work. Collective.
void share_memory(const Communicator& ranks, int ranks_on_node);

// Makes the allocator keep freed blocks, since fresh pages are slow to get. It affects the whole process.
void reuse_freed_memory();

}  // namespace ruleveil
