#pragma once

#include <limits>

#include "parallel/communicator.hpp"
#include "ruleveil/dictionary.hpp"
#include "ruleveil/partition.hpp"

namespace ruleveil::confidential {

inline constexpr Item left_out = std::numeric_limits<Item>::max();

// The rows with each item replaced by its entry in `numbers`, which may be `left_out`.
Partition renumbered(const Partition& rows, std::span<const Item> numbers);

// Each name's number in the dictionary, or `left_out`.
std::vector<Item> numbers_in(const Dictionary& dictionary, const std::vector<std::string>& names);

// The rows of all ranks, less the empty ones, in a secret and uniformly random order. Collective.
Partition shuffled(const Communicator& ranks, const Partition& rows);

// 0 to size - 1 in a secret order.
std::vector<Item> secret_order(std::size_t size);

}  // namespace ruleveil::confidential
