#pragma once

#include <vector>

namespace ruleveil {

// Asks for huge pages for fresh memory, and has all threads fault them in.
void prepare_huge_pages(void* start, std::size_t bytes);

// For a large array. Otherwise one thread would take every page fault, and reading out of order would spend most of
// its time on address translation.
template <class Value>
void resize_on_huge_pages(std::vector<Value>& values, std::size_t size) {
  values.reserve(size);
  if (values.empty()) prepare_huge_pages(values.data(), size * sizeof(Value));
  values.resize(size);
}

}  // namespace ruleveil
