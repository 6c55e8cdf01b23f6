#pragma once

#include <span>
#include <vector>

namespace ruleveil {

// Asks for huge pages for fresh memory, and returns the part that they can cover.
std::span<char> ask_for_huge_pages(void* start, std::size_t bytes);

// The same, and has all threads fault them in.
void prepare_huge_pages(void* start, std::size_t bytes);

// For a large array. Otherwise one thread would take every page fault, and reading out of order would spend most of
// its time on address translation.
template <class Value>
void reserve_on_huge_pages(std::vector<Value>& values, std::size_t size) {
  values.reserve(size);
  if (size > values.size()) prepare_huge_pages(values.data() + values.size(), (size - values.size()) * sizeof(Value));
}

template <class Value>
void resize_on_huge_pages(std::vector<Value>& values, std::size_t size) {
  reserve_on_huge_pages(values, size);
  values.resize(size);
}

}  // namespace ruleveil
