#include "confidential/rearranging.hpp"

#include <algorithm>
#include <numeric>

#include "core/secure_random.hpp"
#include "parallel/rows.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::confidential {

Partition renumbered(const Partition& rows, std::span<const Item> numbers) {
  Partition result{.first_row = rows.first_row, .total_rows = rows.total_rows};
  result.offsets.reserve(rows.offsets.size());
  result.items.reserve(rows.items.size());
  for (Count row = 0; row < rows.size(); ++row) {
    for (const Item item : rows[row]) {
      if (numbers[item] != no_item) result.items.push_back(numbers[item]);
    }
    result.offsets.push_back(Count(result.items.size()));
  }
  parallel_blocks(result.size(), 1 << 16, [&](Count begin, Count end, int) {
    for (Count row = begin; row < end; ++row) {
      const auto first = result.items.begin() + result.offsets[row];
      const auto last = result.items.begin() + result.offsets[row + 1];
      if (!std::is_sorted(first, last)) std::sort(first, last);
    }
  });
  return result;
}

// Every row goes to a random rank, as its length and then its items, and every rank shuffles what it gets.
Partition shuffled(const Communicator& ranks, const Partition& rows) {
  SecureRandom random;
  std::vector<std::vector<Item>> parts(ranks.size());
  for (std::vector<Item>& part : parts) part.reserve((rows.items.size() + rows.size()) / parts.size());
  for (Count row = 0; row < rows.size(); ++row) {
    if (rows[row].empty()) continue;
    std::vector<Item>& part = parts[random.below(parts.size())];
    part.push_back(Item(rows[row].size()));
    part.insert(part.end(), rows[row].begin(), rows[row].end());
  }
  parts = ranks.exchange(std::move(parts));
  std::vector<ItemSpan> order;
  std::size_t words = 0;
  for (const std::vector<Item>& part : parts) {
    words += part.size();
    for (std::size_t place = 0; place < part.size(); place += 1 + part[place]) {
      order.emplace_back(&part[place + 1], part[place]);
    }
  }
  random.shuffle(order);
  Partition result;
  result.items.reserve(words - order.size());
  for (const ItemSpan row : order) result.append(row);
  number_rows(ranks, result);
  return result;
}

std::vector<Item> secret_order(std::size_t size) {
  std::vector<Item> order(size);
  std::iota(order.begin(), order.end(), 0);
  SecureRandom().shuffle(order);
  return order;
}

}  // namespace ruleveil::confidential
