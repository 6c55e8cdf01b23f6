#include "confidential/synopsis.hpp"

#include <algorithm>
#include <numeric>

namespace ruleveil::confidential {
namespace {

std::vector<Item> by_falling_noise(const std::vector<Count>& noise) {
  std::vector<Item> items;
  for (Item item = 0; item < noise.size(); ++item) {
    if (noise[item] > 0) items.push_back(item);
  }
  std::ranges::stable_sort(items, std::greater(), [&](Item item) { return noise[item]; });
  return items;
}

}  // namespace

Count Synopsis::count_of(ItemSpan itemset) const {
  if (itemset.back() >= noise.size()) return 0;
  Count least = noise[itemset.front()];
  for (const Item item : itemset) least = block[item] == block[itemset.front()] ? std::min(least, noise[item]) : 0;
  return least;
}

std::vector<std::vector<Item>> Synopsis::blocks() const {
  std::vector<std::vector<Item>> members;
  for (const Item item : by_falling_noise(noise)) {
    members.resize(block[item] + 1);
    members.back().push_back(item);
  }
  return members;
}

Count Synopsis::row_count() const {
  Count rows = 0;
  for (const std::vector<Item>& members : blocks()) rows += noise[members.front()];
  return rows;
}

void Synopsis::append_rows(Communicator::Range range, Partition& rows) const {
  Count first = 0;
  for (Itemset members : blocks()) {
    const Count block_rows = noise[members.front()];
    normalize(members);
    for (Count row = std::max(first, range.begin); row < std::min(first + block_rows, range.end); ++row) {
      std::erase_if(members, [&](Item item) { return noise[item] <= row - first; });
      rows.append(members);
    }
    first += block_rows;
  }
}

std::vector<std::uint32_t> blocks_for(const std::vector<Count>& noise, Count longest) {
  std::vector<std::uint32_t> block(noise.size());
  Count place = 0;
  for (const Item item : by_falling_noise(noise)) block[item] = std::uint32_t(place++ / longest);
  return block;
}

Synopsis plan_fakes(const Groups& groups, std::span<const Count> counts, Count longest) {
  std::vector<Count> noise(counts.size());
  for (const Itemset& group : groups) {
    const Count largest = counts[std::ranges::max(group, {}, [&](Item item) { return counts[item]; })];
    for (const Item item : group) noise[item] = largest - counts[item];
  }
  return {noise, blocks_for(noise, longest)};
}

Count usual_fake_length(std::span<const Count> counts, Count rows) {
  constexpr Count longest = 12;
  const Count cells = std::accumulate(counts.begin(), counts.end(), Count(0));
  return std::clamp<Count>((cells + rows - 1) / std::max<Count>(rows, 1), 1, longest);
}

}  // namespace ruleveil::confidential
