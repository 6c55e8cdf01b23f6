#include "ruleveil/edit.hpp"

#include <algorithm>
#include <stdexcept>

namespace ruleveil {
namespace {

// Closes each gap by moving the whole run of items that follows it.
void remove_items(std::span<const Edit> removals, Partition& rows) {
  const auto items = rows.items.begin();
  auto unmoved = items;
  auto kept_end = items;
  const auto keep_until = [&](auto end) { kept_end = kept_end == unmoved ? end : std::copy(unmoved, end, kept_end); };
  for (const Edit& removal : removals) {
    const auto row_end = items + rows.offsets[removal.row + 1];
    const auto gap = std::find(std::max(unmoved, items + rows.offsets[removal.row]), row_end, removal.item);
    if (gap == row_end) throw std::logic_error("an edit removes an item that its row lacks");
    keep_until(gap);
    unmoved = gap + 1;
  }
  keep_until(rows.items.end());
  rows.items.erase(kept_end, rows.items.end());
  std::size_t removed = 0;
  for (Count row = 0; row < rows.size(); ++row) {
    while (removed < removals.size() && removals[removed].row == row) ++removed;
    rows.offsets[row + 1] -= Count(removed);
  }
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
