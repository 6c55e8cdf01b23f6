#pragma once

#include "parallel/threads.hpp"

namespace ruleveil {

// What `find` appends for each block of 0 to total - 1, in the order of the blocks.
template <class Found>
std::vector<Found> parallel_collect(
    Count total, Count block, const std::function<void(Count begin, Count end, std::vector<Found>& found)>& find) {
  std::vector<std::vector<Found>> parts(total / block + 1);
  parallel_blocks(total, block, [&](Count begin, Count end, int) { find(begin, end, parts[begin / block]); });
  std::size_t size = 0;
  for (const std::vector<Found>& part : parts) size += part.size();
  std::vector<Found> all;
  all.reserve(size);
  for (const std::vector<Found>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace ruleveil
