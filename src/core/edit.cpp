#include "ruleveil/edit.hpp"

#include <algorithm>
#include <stdexcept>

namespace ruleveil {
namespace {

void remove_items(std::span<const Edit> removals, Partition& rows) {
  auto next = removals.begin();
  Count read = 0;
  Count kept = 0;
  for (Count row = 0; row < rows.size(); ++row) {
    for (; read < rows.offsets[row + 1]; ++read) {
      if (next != removals.end() && next->row == row && next->item == rows.items[read]) {
        ++next;
      } else {
        rows.items[kept++] = rows.items[read];
      }
    }
    rows.offsets[row + 1] = kept;
  }
  if (next != removals.end()) throw std::logic_error("an edit removes an item that its row lacks");
  rows.items.resize(kept);
}

// Merges from the back, so that no second copy of the rows is needed.
void add_items(std::span<const Edit> additions, Partition& rows) {
  auto read = Count(rows.items.size());
  Count write = read + Count(additions.size());
  rows.items.reserve(write);
  rows.items.resize(write);
  auto next = additions.rbegin();
  for (Count row = rows.size() - 1; next != additions.rend(); --row) {
    rows.offsets[row + 1] = write;
    for (; next != additions.rend() && next->row == row; ++next) {
      while (read > rows.offsets[row] && rows.items[read - 1] > next->item) rows.items[--write] = rows.items[--read];
      if (read > rows.offsets[row] && rows.items[read - 1] == next->item) {
        throw std::logic_error("an edit adds an item that its row has");
      }
      rows.items[--write] = next->item;
    }
    while (read > rows.offsets[row]) rows.items[--write] = rows.items[--read];
  }
}

}  // namespace

void apply_edits(std::vector<Edit> edits, Partition& rows) {
  std::sort(edits.begin(), edits.end());
  if (!edits.empty() && (edits.front().row < 0 || edits.back().row >= rows.size() ||
                         std::adjacent_find(edits.begin(), edits.end()) != edits.end())) {
    throw std::logic_error("an edit is repeated or lies outside the partition");
  }
  const auto additions =
      std::stable_partition(edits.begin(), edits.end(), [](const Edit& edit) { return edit.change == Change::remove; });
  remove_items({edits.begin(), additions}, rows);
  add_items({additions, edits.end()}, rows);
}

}  // namespace ruleveil
