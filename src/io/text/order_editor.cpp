#include "io/text/order_editor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/text/list_editor.hpp"
#include "io/text/row_text.hpp"
#include "io/text/totals.hpp"

namespace ruleveil::text {
namespace {

constexpr int most_donor_draws = 8;

// A line of the edited order.
struct Draft {
  LineChange change;  // its text is that of the original line, or of the order's line that a new one is made from
  Line line;
  bool is_new() const { return change.kind != LineChange::Kind::replace; }
};

bool have_like_signs(const CarriedColumns& carried, const Line& one, const Line& other) {
  for (std::size_t column = 0; column < carried.size(); ++column) {
    if (carried[column].scope != Scope::line || !carried[column].amount) continue;
    const auto is_negative = [&](const Line& line) {
      return amount_in(line.cells[column].text, *carried[column].amount).value_or(0) < 0;
    };
    if (is_negative(one) != is_negative(other)) return false;
  }
  return true;
}

Line line_from(const Shape& shape, const Donor& donor, Item item) {
  return line_of(shape, first_record(donor.text, shape.dialect), std::array{FoundItem{donor.cell, item}});
}

// A real line of the item that stands nearby in the file, since prices change, and that is a return only if the order
// is one.
const Donor& draw_donor(const OrderEditor& editor, const OrderLine& first, const Line& host, Item item,
                        Random& random) {
  for (int draw = 1;; ++draw) {
    const Donor& donor =
        editor.scattered ? editor.precedent.donor(item, random) : editor.precedent.donor_near(item, first.line, random);
    if (draw == most_donor_draws || have_like_signs(editor.carried, host, line_from(editor.origin.shape, donor, item)))
      return donor;
  }
}

// The order's own cells come from its first line, and the others from the donor.
Draft new_line(const OrderEditor& editor, const OrderLine& first, const Line& host, Item item, const Donor& donor) {
  const Shape& shape = editor.origin.shape;
  Draft draft{{.line = donor.row, .text = first.text}, line_from(shape, donor, item)};
  for (std::size_t column = 0; column < shape.columns.size(); ++column) {
    if (editor.carried[column].scope != Scope::line) draft.line.cells[column] = host.cells[column];
    if (!editor.carried[column].names_line) continue;
    const std::string& name = shape.columns[column].name;
    throw input_error(
        fmt::format("no two lines agree on the column {}, so an added line would stand out; give --ignore {}",
                    shown(name), as_argument(name)));
  }
  return draft;
}

// A new line follows the one before it in its order. Where the lines of an order lie apart, that would stand out: it
// then goes next to a line of its item, if the file is grouped so, and otherwise anywhere.
void place_new_line(const OrderEditor& editor, const std::vector<Draft>& earlier, Count first_line, Random& random,
                    LineChange& change) {
  const bool leads = earlier.empty() || earlier.back().change.kind == LineChange::Kind::add_before;
  change.kind = leads ? LineChange::Kind::add_before : LineChange::Kind::add_after;
  if (!editor.scattered) {
    change.line = leads ? first_line : earlier.back().change.line;
  } else if (!editor.origin.shape.grouped_by_item) {
    change.line = Count(random.below(editor.origin.total_rows));
  }
}

// Moves the cells that stand on an order's first or last line alone.
void move_lone_cells(const CarriedColumns& carried, const Transaction& before, const std::vector<OrderLine>& lines,
                     std::vector<Draft>& drafts) {
  for (std::size_t column = 0; column < carried.size(); ++column) {
    const bool first = carried[column].scope == Scope::first_line;
    if (!first && carried[column].scope != Scope::last_line) continue;
    const Count old_holder = (first ? lines.front() : lines.back()).line;
    for (Draft& draft : drafts) {
      if (draft.is_new() || draft.change.line == old_holder) draft.line.cells[column] = {carried[column].blank};
    }
    Cell& cell = (first ? drafts.front() : drafts.back()).line.cells[column];
    if (cell.text.empty()) cell = (first ? before.front() : before.back()).cells[column];
  }
}

void write_drafts(const OrderEditor& editor, const Transaction& before, std::vector<Draft>& drafts) {
  const Shape& shape = editor.origin.shape;
  Transaction after;
  for (const Draft& draft : drafts) after.push_back(draft.line);
  std::vector<std::optional<std::string>> totals(shape.columns.size());
  for (std::size_t column = 0; column < totals.size(); ++column) {
    if (editor.carried[column].formula) totals[column] = updated_total(shape, editor.carried, column, before, after);
  }
  RowText row(shape);
  for (Draft& draft : drafts) {
    const Record record = first_record(draft.change.text, shape.dialect);
    row.load(record);
    for (std::size_t cell = 0; cell < std::min(shape.columns.size(), record.cells.size()); ++cell) {
      const Column& column = shape.columns[cell];
      const Cell& given = draft.line.cells[cell];
      row.set(cell, totals[cell] && !given.text.empty() ? *totals[cell] : given.raw);
      if (column.role == Role::position) row.set_number(record, cell, column.number_at(&draft - drafts.data()));
    }
    std::string text;
    row.append_to(text);
    draft.change.text = std::move(text);
  }
}

Draft kept_line(const OrderLine& original, const Line& line) {
  Draft draft;
  draft.change = {original.line, LineChange::Kind::replace, original.text};
  draft.line = line;
  return draft;
}

// These two give the lines of the edited order.
std::vector<Draft> draft_lines(const OrderEditor& editor, Count order, const std::vector<OrderLine>& lines,
                               const Transaction& before, std::span<const Edit> edits) {
  std::vector<Item> sequence;
  sequence.reserve(lines.size());
  for (const OrderLine& line : lines) sequence.push_back(line.items.front().item);
  std::vector<Draft> drafts;
  for (const Entry& entry : editor.precedent.edited(order, sequence, edits)) {
    if (entry.is_kept()) drafts.push_back(kept_line(lines[entry.place], before[entry.place]));
    if (!entry.added) continue;
    Random random = editor.precedent.random_for(~order, entry.item);
    std::span<const Donor> donors = editor.precedent.moved_to(order, entry.item);
    if (donors.empty()) donors = {&draw_donor(editor, lines.front(), before.front(), entry.item, random), 1};
    for (const Donor& donor : donors) {
      Draft draft = new_line(editor, lines.front(), before.front(), entry.item, donor);
      place_new_line(editor, drafts, lines.front().line, random, draft.change);
      drafts.push_back(std::move(draft));
    }
  }
  return drafts;
}

// The drafts point into `edited`.
std::vector<Draft> draft_lists(const OrderEditor& editor, Count order, const std::vector<OrderLine>& lines,
                               const Transaction& before, std::span<const Edit> edits,
                               std::vector<EditedList>& edited) {
  const std::size_t column = editor.origin.shape.item_column;
  std::vector<ListCell> lists;
  for (const Line& line : before) lists.push_back({line.cells[column], line.items});
  edited = edit_lists(editor.origin.shape, editor.precedent, order, lists, edits);
  std::vector<Draft> drafts;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (edited[line].items.empty()) continue;
    Draft& draft = drafts.emplace_back(kept_line(lines[line], before[line]));
    draft.line.cells[column].raw = edited[line].raw;
    draft.line.items = edited[line].items;
  }
  return drafts;
}

}  // namespace

std::vector<LineChange> OrderEditor::edit(Count order, const std::vector<OrderLine>& lines,
                                          std::span<const Edit> edits) const {
  Transaction before;
  for (const OrderLine& line : lines) {
    before.push_back(line_of(origin.shape, first_record(line.text, origin.shape.dialect), line.items));
  }
  std::vector<EditedList> lists;
  std::vector<Draft> drafts = origin.shape.lists.split == no_split
                                  ? draft_lines(*this, order, lines, before, edits)
                                  : draft_lists(*this, order, lines, before, edits, lists);
  if (drafts.empty()) throw emptied_order_error();
  std::stable_sort(drafts.begin(), drafts.end(),
                   [](const Draft& one, const Draft& other) { return one.change < other.change; });
  move_lone_cells(carried, before, lines, drafts);
  write_drafts(*this, before, drafts);
  std::vector<LineChange> changes;
  changes.reserve(drafts.size());
  for (Draft& draft : drafts) changes.push_back(std::move(draft.change));
  for (const OrderLine& line : lines) {
    const bool stays =
        std::binary_search(changes.begin(), changes.begin() + Count(drafts.size()), LineChange{line.line});
    if (!stays) changes.push_back({line.line, LineChange::Kind::remove});
  }
  return changes;
}

}  // namespace ruleveil::text
