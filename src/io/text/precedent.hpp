#pragma once

#include "core/random.hpp"
#include "io/text/row_walker.hpp"
#include "ruleveil/edit.hpp"

namespace ruleveil::text {

// A real occurrence of an item: its cell, or its whole line in the long layout.
struct Donor {
  Count row = 0;  // global
  std::size_t cell = 0;
  std::string text;
};

// How the original writes the items that a release adds, so that they can be written alike. It is the same on all
// ranks, and does not depend on their number.
class Precedent {
 public:
  // Collective.
  Precedent(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names, const Partition& release,
            std::span<const Edit> edits);

  bool adds_items() const { return !added_.empty(); }

  // Choices for one addition. They depend on all the edits, so a recipient cannot work them out.
  Random random_for(Count global_row, Item item) const { return Random({key_, std::uint64_t(global_row), item}); }

  const Donor& donor(Item item, Random& random) const;

  // Where to insert the item: in sorted place if all rows are sorted by name, and otherwise in any place that
  // contradicts least of the order that the original keeps between the item and each other one.
  std::size_t place(std::span<const Item> sequence, Item item, Random& random) const;

 private:
  struct Added {
    Count occurrences = 0;  // in the original
    Count wanted_donors = 0;
    std::vector<Donor> donors;
    std::size_t first_bit = 0;  // of two an item: seen before this one, and seen after it
  };

  void count_additions(const Communicator& ranks, const Partition& release, std::span<const Edit> edits, Item items);
  void survey(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names);
  void observe(std::span<const Item> sequence);
  bool seen(std::size_t bit) const { return (order_bits_[bit / 64] >> (bit % 64) & 1) != 0; }
  void mark(std::size_t bit);

  std::uint64_t key_ = 0;
  std::unordered_map<Item, Added> added_;
  std::vector<std::uint64_t> order_bits_;  // bit 0: some row is not sorted by name
};

}  // namespace ruleveil::text
