#pragma once

#include "io/item_numbers.hpp"
#include "parallel/communicator.hpp"

namespace ruleveil::confidential {

// The rows with each item replaced by its entry in `numbers`, which may be `no_item`.
Partition renumbered(const Partition& rows, std::span<const Item> numbers);

// The rows of all ranks, less the empty ones, in a secret and uniformly random order. Collective.
Partition shuffled(const Communicator& ranks, const Partition& rows);

// 0 to size - 1 in a secret order.
std::vector<Item> secret_order(std::size_t size);

}  // namespace ruleveil::confidential
