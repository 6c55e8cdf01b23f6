#include "parallel/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t small_page = 4096;  // what the kernel may give instead

}  // namespace

std::span<char> ask_for_huge_pages(void* start, std::size_t bytes) {
  if (std::align(huge_page, huge_page, start, bytes) == nullptr) return {};
  const std::span pages(static_cast<char*>(start), bytes / huge_page * huge_page);
  madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
  return pages;
}

void prepare_huge_pages(void* start, std::size_t bytes) {
  const std::span<char> pages = ask_for_huge_pages(start, bytes);
  parallel_for(Count(pages.size() / huge_page), [&](Count page, int /*thread*/) {
    for (std::size_t byte = 0; byte < huge_page; byte += small_page) pages[page * huge_page + byte] = 0;
  });
}

}  // namespace ruleveil
