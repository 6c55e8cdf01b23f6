#include "io/text/row_editor.hpp"

#include <algorithm>

#include "io/text/list_editor.hpp"
#include "io/text/totals.hpp"

namespace ruleveil::text {
namespace {

// One row while it is edited.
class EditedRow {
 public:
  EditedRow(const RowEditor& editor, Count row, const Record& record, std::span<const FoundItem> found,
            std::span<const Edit> edits, RowText& text)
      : editor_(editor), shape_(editor.shape), row_(row), record_(record), found_(found), edits_(edits), text_(text) {}

  // Whether each added item can have the cell in which the file keeps it.
  bool has_room_in_cells() const {
    std::vector<std::size_t> taken;
    for (const FoundItem& one : found_) {
      if (!removes(edits_, one.item)) taken.push_back(one.cell);
    }
    return std::all_of(edits_.begin(), edits_.end(), [&](const Edit& edit) {
      if (edit.change != Change::add || is_listed(edit.item)) return true;
      taken.push_back(donor_of(edit.item).cell);
      return taken.back() < text_.size() && std::count(taken.begin(), taken.end(), taken.back()) == 1;
    });
  }

  void edit_cells() {
    for (const FoundItem& one : found_) {
      if (removes(edits_, one.item) && !shape_.holds_lists(one.cell)) text_.set(one.cell, absent_cell(one.cell));
    }
    for (const Edit& edit : edits_) {
      if (edit.change == Change::add && !is_listed(edit.item))
        text_.set(donor_of(edit.item).cell, donor_of(edit.item).text);
    }
    if (!shape_.has_baskets() || shape_.padded_width > 0) return;
    while (text_.size() > shape_.columns.size() && shape_.is_missing(text_.cell(text_.size() - 1)))
      text_.erase(text_.size() - 1);
  }

  // Items close up, and cells without an item stay among them.
  void edit_basket() {
    std::vector<Item> sequence;
    for (const FoundItem& one : found_) sequence.push_back(one.item);
    std::vector<std::string_view> cells;
    std::size_t next = 0;
    const auto copy_up_to = [&](std::size_t end) {
      for (; next < end; ++next) {
        if (shape_.holds_items(next)) cells.push_back(record_.cells[next].raw);
      }
    };
    std::size_t used = 0;
    for (const Entry& entry : editor_.precedent.edited(row_, sequence, edits_)) {
      if (entry.place != no_place) {
        copy_up_to(found_[entry.place].cell);
        ++next;
      }
      if (entry.item == no_item) continue;
      cells.push_back(entry.is_kept() ? record_.cells[next - 1].raw : donor_of(entry.item).text);
      used = cells.size();
    }
    copy_up_to(record_.cells.size());
    // What follows the last item is padding, which the writer fills up again.
    if (shape_.padded_width > 0) cells.resize(used);
    put_basket(cells);
  }

  // In baskets, a list that loses all its items goes, unless it is the last.
  void edit_list_cells() {
    std::vector<ListCell> lists;
    std::vector<std::size_t> cells;
    for (std::size_t cell = 0; cell < record_.cells.size(); ++cell) {
      if (!shape_.holds_lists(cell)) continue;
      cells.push_back(cell);
      lists.push_back({record_.cells[cell]});
    }
    for (const FoundItem& one : found_) {
      if (shape_.holds_lists(one.cell))
        lists[std::ranges::lower_bound(cells, one.cell) - cells.begin()].items.push_back(one);
    }
    if (lists.empty()) lists.emplace_back();
    std::vector<Edit> edits(edits_.begin(), edits_.end());
    std::erase_if(edits, [&](const Edit& edit) { return edit.change == Change::add && !is_listed(edit.item); });
    std::vector<EditedList> edited = edit_lists(shape_, editor_.precedent, row_, lists, edits);
    if (!shape_.has_baskets()) return text_.set(cells.front(), text_.keep(std::move(edited.front().raw)));
    std::vector<std::string_view> texts;
    for (std::size_t list = 0; list < lists.size(); ++list) {
      const bool emptied = edited[list].items.empty() && !lists[list].items.empty();
      if (!emptied || lists.size() == 1) texts.push_back(text_.keep(std::move(edited[list].raw)));
    }
    put_basket(texts);
  }

  std::vector<FoundItem> items_after() const {
    std::vector<FoundItem> items;
    std::copy_if(found_.begin(), found_.end(), std::back_inserter(items),
                 [&](const FoundItem& one) { return !removes(edits_, one.item); });
    for (const Edit& edit : edits_) {
      if (edit.change == Change::add) items.push_back({.item = edit.item});
    }
    return items;
  }

  void update_totals() {
    const CarriedColumns& carried = editor_.carried;
    if (std::none_of(carried.begin(), carried.end(), [](const CarriedColumn& column) { return column.formula; }))
      return;
    const Transaction before{line_of(shape_, record_, found_)};
    Record edited;
    for (std::size_t cell = 0; cell < text_.size(); ++cell) edited.cells.push_back(text_.cell(cell));
    const Transaction after{line_of(shape_, edited, items_after())};
    for (std::size_t column = 0; column < carried.size(); ++column) {
      if (!carried[column].formula) continue;
      if (auto total = updated_total(shape_, carried, column, before, after))
        text_.set(column, text_.keep(std::move(*total)));
    }
  }

 private:
  const Donor& donor_of(Item item) const { return editor_.precedent.donor_for(row_, item); }

  // Of an added item.
  bool is_listed(Item item) const { return shape_.holds_lists(donor_of(item).cell); }

  // A sparse row leaves out what is missing, if it can.
  std::string_view absent_cell(std::size_t cell) const {
    if (shape_.has_baskets()) return shape_.padding;
    const Column& column = shape_.columns[cell];
    if (!record_.sparse || !shape_.is_missing(first_record(column.omitted, shape_.dialect).cells[0]))
      return column.absent;
    return column.omitted;
  }

  void put_basket(const std::vector<std::string_view>& cells) {
    std::size_t cell = 0;
    for (auto next = cells.begin(); next != cells.end() || cell < std::min(shape_.columns.size(), text_.size());
         ++cell) {
      if (cell == text_.size()) text_.insert(cell, shape_.padding);
      if (shape_.holds_items(cell)) text_.set(cell, next == cells.end() ? shape_.padding : *next++);
    }
    while (text_.size() > cell) text_.erase(text_.size() - 1);
  }

  const RowEditor& editor_;
  const Shape& shape_;
  Count row_;
  const Record& record_;
  std::span<const FoundItem> found_;
  std::span<const Edit> edits_;
  RowText& text_;
};

}  // namespace

void RowEditor::edit(Count row, const Record& record, std::span<const FoundItem> found, std::span<const Edit> edits,
                     RowText& text) const {
  EditedRow edited(*this, row, record, found, edits, text);
  if (shape.has_baskets() && !shape.has_id() && edited.items_after().empty()) {
    throw input_error("baskets cannot carry a transaction that lost all its items; write .h5");
  }
  if (shape.has_baskets() && shape.lists.split != no_split) {
    edited.edit_list_cells();
  } else if (shape.has_baskets() && !(shape.keeps_places && edited.has_room_in_cells())) {
    edited.edit_basket();
  } else if (edited.has_room_in_cells()) {
    edited.edit_cells();
    if (shape.lists.split != no_split) edited.edit_list_cells();
  } else {
    throw input_error("a row of the release would have two values of one column; write .h5, or try another method");
  }
  edited.update_totals();
}

}  // namespace ruleveil::text
