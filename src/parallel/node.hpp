#pragma once

#include "parallel/communicator.hpp"

namespace ruleveil {

// Gives each rank its share of its node's memory, and the calling thread as many threads as the rank has cores to
// itself. Collective.
void share_node(const Communicator& ranks);

// The ranks that run on this rank's node, itself included, in rising order. Collective.
std::vector<int> ranks_on_own_node(const Communicator& ranks);

// Whether the ranks run on more than one node. Collective.
bool spans_nodes(const Communicator& ranks);

}  // namespace ruleveil
