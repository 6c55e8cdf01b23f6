#include "io/text/list_editor.hpp"

#include <algorithm>

#include "io/text/list_cell.hpp"

namespace ruleveil::text {
namespace {

// One list while it is rewritten, from its first element to its last.
class ListText {
 public:
  ListText(const Shape& shape, const Cell& cell) : shape_(shape), cell_(cell) {
    if (!shape.is_missing(cell)) parse_list(value_of(cell, shape.dialect, scratch_), shape.lists.split, list_);
    if (!list_.elements.empty() || !list_.open.empty()) return;
    list_.open = shape.lists.open;
    list_.close = shape.lists.close;
  }
  ListText(const ListText&) = delete;
  ListText& operator=(const ListText&) = delete;

  // Keeps the elements before this one that are no items, and gives this one.
  std::string_view pass(std::size_t element) {
    keep_up_to(element);
    return list_.elements[next_++].raw;
  }

  void append(std::string_view element) { elements_.push_back(element); }

  std::string finish() {
    keep_up_to(list_.elements.size());
    const std::string_view gap = list_.elements.size() > 1 ? list_.gap() : shape_.lists.gap;
    std::string value(list_.open);
    for (const std::string_view& element : elements_)
      value.append(&element == elements_.data() ? "" : gap).append(element);
    if (elements_.size() == 1 && list_.open.starts_with('(')) value += shape_.lists.split;  // Python's tuple of one
    value += list_.close;
    const bool keeps_quotes = cell_.quoted && (shape_.lists.always_quoted || value.find('"') != std::string::npos);
    return padded_like(cell_, keeps_quotes || needs_quotes(value, shape_.dialect) ? in_quotes(value) : value);
  }

 private:
  void keep_up_to(std::size_t end) {
    for (; next_ < end; ++next_) append(list_.elements[next_].raw);
  }

  const Shape& shape_;
  Cell cell_;
  std::string scratch_;
  CellList list_;
  std::size_t next_ = 0;
  std::vector<std::string_view> elements_;
};

}  // namespace

std::vector<EditedList> edit_lists(const Shape& shape, const Precedent& precedent, Count global_row,
                                   const std::vector<ListCell>& lists, std::span<const Edit> edits) {
  std::deque<ListText> texts;
  std::vector<Item> sequence;
  std::vector<std::pair<std::size_t, std::size_t>> sources;  // the list and the element of each item
  for (const ListCell& list : lists) {
    for (const FoundItem& found : list.items) {
      sequence.push_back(found.item);
      sources.emplace_back(texts.size(), found.element);
    }
    texts.emplace_back(shape, list.cell);
  }
  std::vector<EditedList> edited(lists.size());
  std::size_t list = sources.empty() ? 0 : sources.front().first;
  for (const Entry& entry : precedent.edited(global_row, sequence, edits)) {
    if (entry.place != no_place) list = sources[entry.place].first;
    const std::string_view own = entry.place == no_place ? "" : texts[list].pass(sources[entry.place].second);
    if (entry.item == no_item) continue;
    texts[list].append(entry.added ? precedent.donor_for(global_row, entry.item).text : own);
    edited[list].items.push_back({.item = entry.item});
  }
  const auto is_same = [](const FoundItem& one, const FoundItem& other) { return one.item == other.item; };
  for (list = 0; list < lists.size(); ++list) {
    const bool unchanged = std::ranges::equal(edited[list].items, lists[list].items, is_same);
    edited[list].raw = unchanged ? std::string(lists[list].cell.raw) : texts[list].finish();
  }
  return edited;
}

}  // namespace ruleveil::text
