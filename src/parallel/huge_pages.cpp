#include "parallel/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

#include "parallel/threads.hpp"

namespace ruleveil {

void prepare_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  constexpr std::size_t small_page = 4096;  // what the kernel may give instead
  if (std::align(huge_page, huge_page, start, bytes) == nullptr) return;
  madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  parallel_for(Count(bytes / huge_page), [&](Count page, int /*thread*/) {
    char* const first = static_cast<char*>(start) + page * huge_page;
    for (std::size_t byte = 0; byte < huge_page; byte += small_page) first[byte] = 0;
  });
}

}  // namespace ruleveil
