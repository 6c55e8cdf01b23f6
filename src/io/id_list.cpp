#include "io/id_list.hpp"

#include <algorithm>
#include <boost/sort/spreadsort/integer_sort.hpp>

#include "core/spelling.hpp"
#include "parallel/huge_pages.hpp"

// A radix sort on integer keys, each a piece of an id. Comparing or hashing the ids themselves would miss the cache at
// every step, and so take longer for each line as the file grows.
namespace ruleveil {
namespace {

// A key's lowest bit. Where it is set, ids with equal keys may still differ.
constexpr std::uint64_t goes_on = 1;
constexpr std::size_t bytes_a_key = 7;
constexpr std::size_t digits_a_key = 18;

// A short number whole, a long one by its length, and all other ids last.
std::uint64_t first_key(std::string_view id) {
  if (!is_whole_number(id)) return ~std::uint64_t{0};
  if (id.size() > digits_a_key) return std::uint64_t{1} << 63 | id.size() << 1 | goes_on;
  std::uint64_t number = 1;  // keeps 007 apart from 7
  for (const char digit : id) number = 10 * number + (digit - '0');
  return number << 1;
}

// The first bytes, and then how many there are.
std::uint64_t key_of_bytes(std::string_view rest) {
  std::uint64_t key = 0;
  for (std::size_t place = 0; place < bytes_a_key; ++place) {
    key = key << 8 | (place < rest.size() ? std::uint8_t(rest[place]) : 0);
  }
  return key << 8 | std::min(rest.size(), bytes_a_key) << 1 | (rest.size() > bytes_a_key ? goes_on : 0);
}

// Ids that no key has told apart yet.
struct Tie {
  std::span<SortedId> ids;
  std::size_t equal_bytes = 0;
};

// `bytes_read` says where the next key of these ids would start.
void sort_by_keys(std::span<SortedId> ids, std::size_t bytes_read, std::vector<Tie>& ties) {
  boost::sort::spreadsort::integer_sort(
      ids.begin(), ids.end(), [](const SortedId& id, unsigned shift) { return id.key >> shift; },
      [](const SortedId& one, const SortedId& other) { return one.key < other.key; });
  for (auto first = ids.begin(); first != ids.end();) {
    const auto end = std::find_if(first, ids.end(), [&](const SortedId& id) { return id.key != first->key; });
    if (end - first > 1 && (first->key & goes_on) != 0) {
      ties.push_back({{first, end}, bytes_read});
    } else {
      std::sort(first, end, [](const SortedId& one, const SortedId& other) { return one.place < other.place; });
      for (SortedId& id : std::span(first + 1, end)) id.repeated = 1;
    }
    first = end;
  }
}

}  // namespace

std::vector<std::string> IdList::strings() const {
  std::vector<std::string> all(size());
  for (Count place = 0; place < size(); ++place) all[place] = (*this)[place];
  return all;
}

std::vector<SortedId> sort_ids(const IdList& ids) {
  std::vector<SortedId> sorted;
  resize_on_huge_pages(sorted, ids.size());
  for (Count place = 0; place < ids.size(); ++place) sorted[place] = {first_key(ids[place]), std::uint64_t(place)};
  std::vector<Tie> ties;
  sort_by_keys(sorted, 0, ties);
  while (!ties.empty()) {
    const Tie tie = ties.back();
    ties.pop_back();
    for (SortedId& id : tie.ids) id.key = key_of_bytes(ids[Count(id.place)].substr(tie.equal_bytes));
    sort_by_keys(tie.ids, tie.equal_bytes + bytes_a_key, ties);
  }
  return sorted;
}

}  // namespace ruleveil
