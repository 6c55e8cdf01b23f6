#pragma once

#include "hiding/priced/pool.hpp"

namespace ruleveil::priced {

// Every removal that is open to an unedited class, with the ledger's itemsets that it takes from the row. All islands
// price these, so the ranks of a node work them out together and keep one copy. It only saves time: a search gives the
// same answer with an empty table. Copies share their memory.
class RemovalTable {
 public:
  RemovalTable() = default;
  // Empty if the policy replaces cells, if too few threads would share the table, or if it might outgrow `most_bytes`.
  // Collective and threaded.
  RemovalTable(const Communicator& ranks, const SearchSpace& space, std::size_t most_bytes);

  // All the pool's classes, or none.
  std::uint32_t classes() const { return classes_; }
  std::uint32_t size() const { return size_; }
  std::size_t bytes() const { return bytes_; }

  // A class's removals end where those of the next begin.
  std::uint32_t first_of(std::uint32_t row_class) const { return first_removals_[row_class]; }
  Item item_of(std::uint32_t removal) const { return removals_[removal].item; }
  std::uint32_t class_of(std::uint32_t removal) const { return removals_[removal].row_class; }
  std::span<const Entry> lowered_by(std::uint32_t removal) const {
    return {entries_ + removals_[removal].first_entry, entries_ + removals_[removal + 1].first_entry};
  }

  // These ask for what will soon be read. GCC drops a call that only prefetches, unless it is inlined.
  void prefetch(std::span<const std::uint32_t> row_classes) const;
  [[gnu::always_inline]] void prefetch_lowered_by(std::uint32_t removal) const {
    const std::span<const Entry> entries = lowered_by(removal);
    __builtin_prefetch(entries.data());
    __builtin_prefetch(entries.data() + entries.size());
  }

 private:
  struct Removal {
    Item item;
    std::uint32_t row_class;
    std::uint32_t first_entry;
  };
  struct Block;
  struct Sizes;
  static std::optional<std::vector<Block>> list_share(const Communicator& ranks, std::span<const int> node,
                                                      const SearchSpace& space, std::size_t most_bytes);
  void write(const Block& block, const Sizes& before);

  std::shared_ptr<const std::byte> memory_;
  std::uint32_t* first_removals_ = nullptr;  // these three point into it, and the first two have one more at the end
  Removal* removals_ = nullptr;
  Entry* entries_ = nullptr;
  std::uint32_t classes_ = 0;
  std::uint32_t size_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace ruleveil::priced
