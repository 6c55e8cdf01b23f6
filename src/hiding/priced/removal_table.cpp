#include "hiding/priced/removal_table.hpp"

#include <algorithm>
#include <atomic>

#include "parallel/node.hpp"
#include "parallel/node_memory.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::priced {

struct RemovalTable::Sizes {
  std::uint32_t classes = 0;
  std::uint32_t removals = 0;
  std::uint32_t entries = 0;

  Sizes operator+(const Sizes& other) const {
    return {classes + other.classes, removals + other.removals, entries + other.entries};
  }
  std::size_t bytes() const {
    return classes * sizeof(std::uint32_t) + removals * sizeof(Removal) + entries * sizeof(Entry);
  }
};

// The part of the table for some consecutive classes, with places that count from its own start.
struct RemovalTable::Block {
  std::vector<std::uint32_t> first_removals;
  std::vector<Removal> removals;
  std::vector<Entry> entries;

  Sizes sizes() const {
    return {std::uint32_t(first_removals.size()), std::uint32_t(removals.size()), std::uint32_t(entries.size())};
  }

  // False if a class has another kind of edit, or the block grows too large.
  bool list(const SearchSpace& space, Count begin, Count end, std::size_t most_bytes) {
    std::vector<ItemChange> changes;
    for (auto row_class = std::uint32_t(begin); row_class < end; ++row_class) {
      const ItemSpan items = space.items_of(row_class);
      first_removals.push_back(sizes().removals);
      space.policy.list_changes(space.pool.classes[row_class], items, changes);
      for (const ItemChange& change : changes) {
        if (change.added != no_item) return false;
        removals.push_back({change.removed, row_class, sizes().entries});
        space.ledger.effects.find_with(change.removed, items, entries);
      }
      if (sizes().bytes() > most_bytes) return false;
    }
    return true;
  }
};

// This rank's part of its node's blocks, unless some rank finds that there can be no table. Collective.
std::optional<std::vector<RemovalTable::Block>> RemovalTable::list_share(const Communicator& ranks,
                                                                         std::span<const int> node,
                                                                         const SearchSpace& space,
                                                                         std::size_t most_bytes) {
  constexpr Count blocks_of_pool = 128;
  const Count place = std::ranges::find(node, ranks.rank()) - node.begin();
  const Count first_block = blocks_of_pool * place / std::ssize(node);
  const auto first_class = [&](Count block) { return space.pool.classes.size() * block / blocks_of_pool; };
  std::vector<Block> blocks(blocks_of_pool * (place + 1) / std::ssize(node) - first_block);
  // The pool is scrambled, so its blocks are alike, and the first shows when the table is far too large.
  std::atomic<bool> is_refused = std::ssize(node) * thread_count() < space.settings.table_threads;
  ranks.agree([&] {
    parallel_for(std::ssize(blocks), [&](Count task, int /*thread*/) {
      const Count block = first_block + task;
      if (!is_refused &&
          !blocks[task].list(space, first_class(block), first_class(block + 1), most_bytes / blocks_of_pool))
        is_refused = true;
    });
  });
  if (ranks.any(is_refused)) return std::nullopt;
  return blocks;
}

RemovalTable::RemovalTable(const Communicator& ranks, const SearchSpace& space, std::size_t most_bytes) {
  const std::vector<int> node = ranks_on_own_node(ranks);
  const std::optional<std::vector<Block>> blocks = list_share(ranks, node, space, most_bytes);
  if (!blocks) return;
  std::vector<Sizes> starts(1);
  for (const Block& block : *blocks) starts.push_back(starts.back() + block.sizes());
  const std::vector<Sizes> of_ranks = ranks.all_gather(std::vector{starts.back()});
  Sizes before;
  Sizes total;
  for (const int member : node) {
    if (member == ranks.rank()) before = total;
    total = total + of_ranks[member];
  }
  const Block ending{.first_removals = {0}, .removals = {{no_item, 0, 0}}};
  const Sizes room = total + ending.sizes();
  memory_ = write_once_on_node(ranks, node, room.bytes(), [&](std::byte* start) {
    first_removals_ = reinterpret_cast<std::uint32_t*>(start);
    removals_ = reinterpret_cast<Removal*>(first_removals_ + room.classes);
    entries_ = reinterpret_cast<Entry*>(removals_ + room.removals);
    parallel_for(std::ssize(*blocks),
                 [&](Count task, int /*thread*/) { write((*blocks)[task], before + starts[task]); });
    if (ranks.rank() == node.back()) write(ending, total);
  });
  if (!memory_) return;
  classes_ = total.classes;
  size_ = total.removals;
  bytes_ = room.bytes();
}

void RemovalTable::write(const Block& block, const Sizes& before) {
  std::ranges::transform(block.first_removals, first_removals_ + before.classes,
                         [&](std::uint32_t removal) { return before.removals + removal; });
  std::ranges::transform(block.removals, removals_ + before.removals, [&](Removal removal) {
    removal.first_entry += before.entries;
    return removal;
  });
  std::ranges::copy(block.entries, entries_ + before.entries);
}

// The second loop reads what the first has asked for, so the classes wait for memory side by side. It asks for four
// places of each class however many removals that has, because a loop of varying length is mispredicted.
void RemovalTable::prefetch(std::span<const std::uint32_t> row_classes) const {
  for (const std::uint32_t row_class : row_classes) __builtin_prefetch(&first_removals_[row_class]);
  for (const std::uint32_t row_class : row_classes) {
    const Removal* first = &removals_[first_of(row_class)];
    const std::uint32_t size = first_of(row_class + 1) - first_of(row_class);
    for (std::uint32_t third = 0; third < 3; ++third) __builtin_prefetch(first + size * third / 3);
    __builtin_prefetch(&first[size].first_entry);
  }
}

}  // namespace ruleveil::priced
