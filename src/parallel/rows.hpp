#pragma once

#include "parallel/communicator.hpp"
#include "ruleveil/partition.hpp"

namespace ruleveil {

// Sets first_row and total_rows, taking the partitions in rank order. Collective.
void number_rows(const Communicator& ranks, Partition& rows);

// The rows that hold each item, over all ranks. Collective.
std::vector<Count> count_items(const Communicator& ranks, const Partition& rows, Item item_count);

}  // namespace ruleveil
