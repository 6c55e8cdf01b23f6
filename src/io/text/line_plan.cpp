#include "io/text/line_plan.hpp"

#include "io/text/row_text.hpp"

namespace ruleveil::text {
namespace {

using Kind = LineChange::Kind;

bool is_addition(const LineChange& change) { return change.kind == Kind::add_before || change.kind == Kind::add_after; }

// An added line goes next to the line of its order that it is to follow or precede.
std::vector<LineChange> plan_order(const Orders& orders, const Precedent& precedent, std::span<const Edit> edits) {
  const Count order = edits.front().row;
  const Count begin = orders.items.offsets[order];
  std::vector<LineChange> kept;
  std::vector<LineChange> removed;
  std::vector<Item> sequence;
  for (Count place = begin; place < orders.items.offsets[order + 1]; ++place) {
    const Item item = orders.items.items[place];
    const bool goes = std::find(edits.begin(), edits.end(), Edit{order, item, Change::remove}) != edits.end();
    (goes ? removed : kept).push_back({orders.lines[place], 0, item, goes ? Kind::remove : Kind::keep});
    if (!goes) sequence.push_back(item);
  }
  for (const Edit& edit : edits) {
    if (edit.change != Change::add) continue;
    Random random = precedent.random_for(orders.items.first_row + order, edit.item);
    const auto slot = Count(precedent.place(sequence, edit.item, random));
    const bool first = slot == 0 || kept[slot - 1].kind == Kind::add_before;
    kept.insert(kept.begin() + slot, {first ? orders.lines[begin] : kept[slot - 1].line, 0, edit.item,
                                      first ? Kind::add_before : Kind::add_after});
    sequence.insert(sequence.begin() + slot, edit.item);
  }
  if (kept.empty()) throw input_error("order lines cannot carry an order that lost all its items; write .h5");
  for (std::size_t position = 0; position < kept.size(); ++position) kept[position].position = Count(position);
  kept.insert(kept.end(), removed.begin(), removed.end());
  return kept;
}

// Which rank holds a line.
class Holders {
 public:
  Holders(const Communicator& ranks, Count first_line) : first_lines_(ranks.all_gather(std::vector{first_line})) {}
  std::size_t of(Count line) const {
    return std::upper_bound(first_lines_.begin(), first_lines_.end(), line) - first_lines_.begin() - 1;
  }

 private:
  std::vector<Count> first_lines_;
};

std::vector<LineChange> send_changes(const Communicator& ranks, const TextOrigin& origin, const Holders& holders,
                                     const Precedent& precedent, const std::vector<Edit>& edits) {
  std::vector<std::vector<LineChange>> outgoing(ranks.size());
  ranks.agree([&] {
    for (std::size_t next = 0; next < edits.size();) {
      const std::span<const Edit> of_order = with_key(edits, &Edit::row, edits[next].row);
      for (const LineChange& change : plan_order(origin.orders, precedent, of_order)) {
        outgoing[holders.of(change.line)].push_back(change);
      }
      next += of_order.size();
    }
  });
  std::vector<LineChange> changes;
  for (const auto& incoming : ranks.exchange(std::move(outgoing)))
    changes.insert(changes.end(), incoming.begin(), incoming.end());
  for (LineChange& change : changes) change.line -= origin.first_row;
  std::stable_sort(changes.begin(), changes.end(),
                   [](const auto& one, const auto& other) { return one.line < other.line; });
  return changes;
}

bool lines_are_scattered(const Communicator& ranks, const Orders& orders) {
  Count apart_over_adjacent = 0;
  for (Count order = 0; order < orders.items.size(); ++order) {
    for (Count place = orders.items.offsets[order] + 1; place < orders.items.offsets[order + 1]; ++place) {
      apart_over_adjacent += orders.lines[place] == orders.lines[place - 1] + 1 ? -1 : 1;
    }
  }
  return ranks.sum(apart_over_adjacent) > 0;
}

// The order's own cells come from a line of the order, and the others from a real line of the item.
std::string compose_line(const Shape& shape, const Record& host, const Donor& donor, Count position) {
  RowText row(shape);
  row.load(host);
  const Record given = first_record(donor.text, shape.dialect);
  for (std::size_t cell = 0; cell < std::min({shape.columns.size(), host.cells.size(), given.cells.size()}); ++cell) {
    const Column& column = shape.columns[cell];
    if (!column.follows_order) row.set(cell, given.cells[cell].raw);
    if (column.role == Role::position) row.set_number(host, cell, column.first_number + position);
  }
  std::string text;
  row.append_to(text);
  return text;
}

NewLine unpack_line(ByteReader& reader) { return {reader.get<Count>(), reader.get<bool>(), reader.get<std::string>()}; }

// Where the lines of an order lie apart, a line next to its order would stand out. It then goes next to a line of its
// item, if the file is grouped so, and otherwise anywhere.
std::vector<NewLine> make_lines(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names,
                                const Holders& holders, const Precedent& precedent,
                                const std::vector<LineChange>& changes) {
  const bool scattered = lines_are_scattered(ranks, origin.orders);
  const std::string made = visit_rows(ranks, origin, names, [&](RowWalker& walker, ByteWriter& findings) {
    for (const LineChange& change : with_key(changes, &LineChange::line, walker.row())) {
      if (!is_addition(change)) continue;
      Count line = origin.first_row + change.line;
      Random random = precedent.random_for(~line, change.item);
      const Donor& donor = precedent.donor(change.item, random);
      if (scattered) line = origin.shape.grouped_by_item ? donor.row : Count(random.below(origin.total_rows));
      findings.put(line).put(change.kind == Kind::add_before);
      findings.put(compose_line(origin.shape, walker.record(), donor, change.position));
    }
  });
  std::vector<std::string> outgoing(ranks.size());
  for (ByteReader reader(made, "a message"); !reader.at_end();) {
    const NewLine line = unpack_line(reader);
    outgoing[holders.of(line.line)] += ByteWriter().put(line.line).put(line.before).put(line.text).bytes();
  }
  std::vector<NewLine> lines;
  for (const std::string& incoming : ranks.exchange(std::move(outgoing))) {
    for (ByteReader reader(incoming, "a message"); !reader.at_end();) lines.push_back(unpack_line(reader));
  }
  for (NewLine& line : lines) line.line -= origin.first_row;
  std::stable_sort(lines.begin(), lines.end(),
                   [](const auto& one, const auto& other) { return one.line < other.line; });
  return lines;
}

}  // namespace

LinePlan plan_lines(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names,
                    const Precedent& precedent, const std::vector<Edit>& edits) {
  const Holders holders(ranks, origin.first_row);
  LinePlan plan{send_changes(ranks, origin, holders, precedent, edits)};
  if (precedent.adds_items()) plan.new_lines = make_lines(ranks, origin, names, holders, precedent, plan.changes);
  std::erase_if(plan.changes, is_addition);
  return plan;
}

}  // namespace ruleveil::text
