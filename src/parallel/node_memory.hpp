#pragma once

#include "parallel/communicator.hpp"

namespace ruleveil {

// Memory of which the ranks in `node`, as ranks_on_own_node lists them, have one copy between them. They all ask for
// the same size, and each fills its own part in `write`. If any node's system refuses, the result is null on all ranks.
// Collective, though letting go of the memory is not.
std::shared_ptr<const std::byte> write_once_on_node(const Communicator& ranks, std::span<const int> node,
                                                    std::size_t bytes, const std::function<void(std::byte*)>& write);

}  // namespace ruleveil
