#pragma once

#include <functional>
#include <optional>

#include "core/itemset_table.hpp"
#include "parallel/communicator.hpp"

// Rows that are alike, counted together.
namespace ruleveil {

// A table that grows, and holds each key once. A key is any sequence of words.
class KeyTable {
 public:
  // The key's position. A new key comes last, with a count of zero.
  std::uint32_t insert(ItemSpan key);
  // The same for each of these keys in turn, which is quicker in a table that outgrows the caches.
  std::vector<std::uint32_t> insert_all(const ItemsetTable& keys);
  std::size_t bytes() const;

  ItemsetTable table;

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t place = 0;  // plus one
  };
  std::uint32_t insert(ItemSpan key, std::uint32_t hash);
  void prefetch(std::span<const std::uint32_t> hashes) const;

  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

// Writes the key of a local row's class, and returns how many rows it stands for; 0 leaves it out. Threads call it.
using Classifier = std::function<Count(Count row, Itemset& key)>;

// The classes of all ranks' rows with their sizes, on every rank, in a scrambled order that does not depend on the
// ranks. None if there are more than `most_classes`. Collective.
std::optional<ItemsetTable> tally_classes(const Communicator& ranks, Count rows, Count most_classes,
                                          const Classifier& classify);

}  // namespace ruleveil
