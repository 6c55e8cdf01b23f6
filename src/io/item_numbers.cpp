#include "io/item_numbers.hpp"

#include <algorithm>
#include <atomic>

#include "core/soundness.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {

std::vector<Item> numbers_in(const Dictionary& dictionary, const std::vector<std::string>& names) {
  std::vector<Item> numbers(names.size());
  parallel_blocks(Count(names.size()), 1024, [&](Count begin, Count end, int) {
    for (Count name = begin; name < end; ++name) numbers[name] = dictionary.find(names[name]).value_or(no_item);
  });
  return numbers;
}

void normalize_rows(Partition& rows) {
  std::atomic<bool> repeats = false;
  parallel_blocks(rows.size(), 1 << 13, [&](Count begin, Count end, int) {
    for (Count row = begin; row < end; ++row) {
      if (rises(rows[row])) continue;
      const auto first = rows.items.begin() + rows.offsets[row];
      const auto last = rows.items.begin() + rows.offsets[row + 1];
      std::sort(first, last);
      if (std::adjacent_find(first, last) != last) repeats = true;
    }
  });
  if (!repeats) return;
  Count read = 0;
  Count kept = 0;
  for (Count row = 0; row < rows.size(); ++row) {
    for (; read < rows.offsets[row + 1]; ++read) {
      if (kept == rows.offsets[row] || rows.items[kept - 1] != rows.items[read]) rows.items[kept++] = rows.items[read];
    }
    rows.offsets[row + 1] = kept;
  }
  rows.items.resize(kept);
}

void rename_items(const std::vector<std::string>& names, const Dictionary& dictionary, Partition& rows) {
  const std::vector<Item> numbers = numbers_in(dictionary, names);
  for (Item& item : rows.items) item = numbers[item];
  normalize_rows(rows);
}

}  // namespace ruleveil
