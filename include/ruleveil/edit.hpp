#pragma once

#include <compare>

#include "ruleveil/partition.hpp"

namespace ruleveil {

// What a method may do: remove items, replace the cells of columns, do both and insert items too, or swap items
// between rows so that every item keeps its total.
enum class EditKinds { remove, replace, both, swap };

enum class Change : std::int32_t { remove = -1, add = 1 };

// Replacing a table's cell is a removal and an addition in one row.
struct Edit {
  Count row = 0;  // local to the partition
  Item item = 0;
  Change change = Change::remove;
  // If not zero, the item moves between two rows: its removal and its addition share this number, on all ranks.
  std::uint64_t move = 0;

  bool operator==(const Edit&) const = default;
  std::strong_ordering operator<=>(const Edit&) const = default;
};

// Edits the rows in place. Each edit must change its row.
void apply_edits(std::vector<Edit> edits, Partition& rows);

}  // namespace ruleveil
