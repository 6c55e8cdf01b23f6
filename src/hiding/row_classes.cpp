#include "hiding/row_classes.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "core/random.hpp"
#include "parallel/send_rows.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

constexpr Count block_rows = 1 << 10;

std::uint32_t hash_of(ItemSpan key) {
  std::uint64_t hash = key.size();
  for (const Item word : key) hash = (std::rotl(hash, 23) + word + 1) * golden_step;
  return std::uint32_t(scramble(hash));
}

ItemsetTable in_order_of_hashes(const ItemsetTable& classes) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> order(classes.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) order[place] = {hash_of(classes[place]), place};
  std::ranges::sort(order, [&](const auto& first, const auto& second) {
    if (first.first != second.first) return first.first < second.first;
    return std::ranges::lexicographical_compare(classes[first.second], classes[second.second]);
  });
  ItemsetTable ordered;
  for (const auto& entry : order) ordered.append(classes[entry.second], classes.counts[entry.second]);
  return ordered;
}

// Each rank gets a range of the hashes, so that their tables in rank order are in the order of the hashes.
ItemsetTable merged_on_owners(const Communicator& ranks, const ItemsetTable& mine) {
  const auto owner_of = [&](Count place) { return int(std::uint64_t(hash_of(mine[place])) * ranks.size() >> 32); };
  const auto keys = send_rows<Item>(ranks, mine.size(), owner_of, [&](Count place) { return mine[place]; });
  const auto sizes =
      send_rows<Count>(ranks, mine.size(), owner_of, [&](Count place) { return std::span(&mine.counts[place], 1); });
  KeyTable merged;
  for (Count place = 0; place < keys.size(); ++place) {
    const std::uint32_t row_class = merged.insert(keys[place]);
    merged.table.counts[row_class] += sizes.values[place];
  }
  return std::move(merged.table);
}

ItemsetTable gathered(const Communicator& ranks, ItemsetTable mine) {
  std::adjacent_difference(mine.offsets.begin(), mine.offsets.end(), mine.offsets.begin());
  if (!ranks.is_root()) mine.offsets.erase(mine.offsets.begin());
  ItemsetTable all{ranks.all_gather(mine.offsets), ranks.all_gather(mine.items), ranks.all_gather(mine.counts)};
  std::partial_sum(all.offsets.begin(), all.offsets.end(), all.offsets.begin());
  return all;
}

}  // namespace

std::uint32_t KeyTable::insert(ItemSpan key) { return insert(key, hash_of(key)); }

std::vector<std::uint32_t> KeyTable::insert_all(const ItemsetTable& keys) {
  std::vector<std::uint32_t> places(keys.size());
  std::array<std::uint32_t, 32> hashes{};
  for (Count first = 0; first < keys.size(); first += std::ssize(hashes)) {
    const Count size = std::min(std::ssize(hashes), keys.size() - first);
    for (Count key = 0; key < size; ++key) hashes[key] = hash_of(keys[first + key]);
    prefetch(std::span(hashes).first(size));
    for (Count key = 0; key < size; ++key) places[first + key] = insert(keys[first + key], hashes[key]);
  }
  return places;
}

// Each loop reads what the one before has asked for, so the keys wait for memory side by side.
void KeyTable::prefetch(std::span<const std::uint32_t> hashes) const {
  const auto slot_of = [&](std::uint32_t hash) { return &slots_[hash & (slots_.size() - 1)]; };
  const auto offset_of = [&](std::uint32_t hash) { return &table.offsets[std::max(slot_of(hash)->place, 1U) - 1]; };
  for (const std::uint32_t hash : hashes) __builtin_prefetch(slot_of(hash));
  for (const std::uint32_t hash : hashes) __builtin_prefetch(offset_of(hash));
  for (const std::uint32_t hash : hashes) __builtin_prefetch(table.items.data() + *offset_of(hash));
}

std::uint32_t KeyTable::insert(ItemSpan key, std::uint32_t hash) {
  std::size_t slot = hash & (slots_.size() - 1);
  for (; slots_[slot].place != 0; slot = (slot + 1) & (slots_.size() - 1)) {
    if (slots_[slot].hash == hash && std::ranges::equal(table[slots_[slot].place - 1], key)) {
      return slots_[slot].place - 1;
    }
  }
  table.append(key, 0);
  slots_[slot] = {hash, std::uint32_t(table.size())};
  if (2 * std::size_t(table.size()) > slots_.size()) {
    std::vector<Slot> wider(2 * slots_.size());
    for (const Slot& used : slots_) {
      if (used.place == 0) continue;
      for (slot = used.hash & (wider.size() - 1); wider[slot].place != 0;) slot = (slot + 1) & (wider.size() - 1);
      wider[slot] = used;
    }
    slots_ = std::move(wider);
  }
  return std::uint32_t(table.size() - 1);
}

std::size_t KeyTable::bytes() const {
  return slots_.size() * sizeof(Slot) + table.items.capacity() * sizeof(Item) +
         2 * table.counts.capacity() * sizeof(Count);
}

std::optional<ItemsetTable> tally_classes(const Communicator& ranks, Count rows, Count most_classes,
                                          const Classifier& classify) {
  std::vector<KeyTable> by_thread(thread_count());
  std::atomic<bool> has_too_many = false;
  parallel_blocks(rows, block_rows, [&](Count begin, Count end, int thread) {
    KeyTable& classes = by_thread[thread];
    Itemset key;
    ItemsetTable keys;
    for (Count row = begin; row < end && !has_too_many; ++row) {
      if (const Count weight = classify(row, key); weight != 0) keys.append(key, weight);
    }
    const std::vector<std::uint32_t> places = classes.insert_all(keys);
    for (Count place = 0; place < keys.size(); ++place) classes.table.counts[places[place]] += keys.counts[place];
    if (classes.table.size() > most_classes) has_too_many = true;
  });
  if (ranks.any(has_too_many)) return std::nullopt;
  ItemsetTable mine = std::move(by_thread.front().table);
  for (const KeyTable& part : std::span(by_thread).subspan(1)) {
    for (Count place = 0; place < part.table.size(); ++place) mine.append(part.table[place], part.table.counts[place]);
  }
  if (ranks.size() > 1 || by_thread.size() > 1) mine = merged_on_owners(ranks, mine);
  if (ranks.sum(mine.size()) > most_classes) return std::nullopt;
  return gathered(ranks, in_order_of_hashes(mine));
}

}  // namespace ruleveil
