#pragma once

#include <sys/mman.h>

#include <memory>
#include <vector>

namespace ruleveil::mining {

// For a large array that is read out of order, where address translation would take most of the time.
template <class Value>
void resize_on_huge_pages(std::vector<Value>& values, std::size_t size) {
  constexpr std::size_t page = std::size_t{2} << 20;
  values.reserve(size);
  void* start = values.data();
  std::size_t bytes = size * sizeof(Value);
  if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes / page * page, MADV_HUGEPAGE);
  values.resize(size);
}

}  // namespace ruleveil::mining
