#pragma once

#include "core/random.hpp"
#include "io/text/donors.hpp"

namespace ruleveil::text {

inline constexpr std::size_t no_place = std::string::npos;

// An item of an edited transaction, or the gap that a removed one left.
struct Entry {
  Item item = no_item;           // none in a gap
  std::size_t place = no_place;  // in the original sequence: its own, or that of the removed item that it stands for
  bool added = false;

  bool is_kept() const { return item != no_item && !added; }
};

// Whether one of a row's edits removes the item.
bool removes(std::span<const Edit> edits, Item item);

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

  // The occurrences that move to this row; none if the item is added without a move.
  std::span<const Donor> moved_to(Count global_row, Item item) const;
  // The occurrence that moves to this row, or else any.
  const Donor& donor_for(Count global_row, Item item) const;
  const Donor& donor(Item item, Random& random) const;
  // One of those that stand nearest to that global row.
  const Donor& donor_near(Item item, Count row, Random& random) const;

  // A transaction's items, in the file's order, after its edits. An added item goes in sorted place if the row is
  // sorted by name, and otherwise in a place that contradicts least of the order that the original keeps between the
  // item and each other one. Among those it prefers the place of a removed item.
  std::vector<Entry> edited(Count global_row, std::span<const Item> sequence, std::span<const Edit> edits) const;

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
  std::vector<std::size_t> best_slots(const std::vector<Entry>& entries, Item item) const;
  bool seen_together(Item added, Item other) const;
  bool seen(std::size_t bit) const { return (order_bits_[bit / 64] >> (bit % 64) & 1) != 0; }
  void mark(std::size_t bit);

  std::uint64_t key_ = 0;
  std::unordered_map<Item, Added> added_;
  MovedItems moved_;
  std::vector<std::uint64_t> order_bits_;  // bit 0: some row is not sorted by name
};

}  // namespace ruleveil::text
