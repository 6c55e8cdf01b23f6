#include "io/text/donors.hpp"

#include <algorithm>

#include "io/text/line_requests.hpp"

namespace ruleveil::text {
namespace {

// One end of a move. At the end that gains the item, `row` is that row; at the other, a record that holds the item.
struct MoveEnd {
  std::uint64_t move = 0;
  Count row = 0;
  Count gaining_rank = -1;
  Count item = 0;

  auto operator<=>(const MoveEnd&) const = default;
};

std::vector<Count> records_with(const TextOrigin& origin, Count row, Item item) {
  if (origin.shape.layout != Layout::order_lines) return {origin.first_row + row};
  const Orders& orders = origin.orders;
  std::vector<Count> lines;
  for (Count place = orders.items.offsets[row]; place < orders.items.offsets[row + 1]; ++place) {
    if (orders.items.items[place] == item) lines.push_back(orders.lines[place]);
  }
  return lines;
}

struct Source {
  Count gaining_row = 0;
  Count item = 0;
  Count record = 0;
};

// The two ends of a move meet on the rank that its number chooses.
std::vector<Source> find_sources(const Communicator& ranks, const TextOrigin& origin, Count first_row,
                                 std::span<const Edit> edits) {
  std::vector<std::vector<MoveEnd>> outgoing(ranks.size());
  for (const Edit& edit : edits) {
    if (edit.move == 0) continue;
    std::vector<MoveEnd>& ends = outgoing[(edit.move >> 1) % outgoing.size()];
    if (edit.change == Change::add) {
      ends.push_back({edit.move, first_row + edit.row, ranks.rank(), edit.item});
    } else {
      for (const Count record : records_with(origin, edit.row, edit.item)) ends.push_back({edit.move, record});
    }
  }
  std::vector<MoveEnd> gaining;
  std::vector<MoveEnd> losing;
  for (const std::vector<MoveEnd>& ends : ranks.exchange(std::move(outgoing))) {
    for (const MoveEnd& end : ends) (end.gaining_rank < 0 ? losing : gaining).push_back(end);
  }
  std::ranges::sort(losing);
  std::vector<std::vector<Source>> replies(ranks.size());
  for (const MoveEnd& end : gaining) {
    for (const MoveEnd& source : std::ranges::equal_range(losing, end.move, {}, &MoveEnd::move)) {
      replies[end.gaining_rank].push_back({end.row, end.item, source.row});
    }
  }
  std::vector<Source> sources;
  for (const std::vector<Source>& reply : ranks.exchange(std::move(replies)))
    sources.insert(sources.end(), reply.begin(), reply.end());
  return sources;
}

}  // namespace

std::string donor_text(const Shape& shape, const Record& record, const FoundItem& found) {
  const Cell& cell = record.cells[found.cell];
  if (!shape.holds_lists(found.cell)) return std::string(shape.layout == Layout::order_lines ? record.raw : cell.raw);
  std::string scratch;
  CellList list;
  parse_list(value_of(cell, shape.dialect, scratch), shape.lists.split, list);
  return std::string(list.elements.at(found.element).raw);
}

MovedItems fetch_moved_items(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names,
                             Count first_row, std::span<const Edit> edits) {
  Itemset items;
  for (const Edit& edit : edits) {
    if (edit.move != 0) items.push_back(edit.item);
  }
  normalize(items);
  items = ranks.all_gather(items);
  normalize(items);
  if (items.empty()) return {};

  const std::vector<Source> sources = find_sources(ranks, origin, first_row, edits);
  std::vector<Count> records(sources.size());
  std::ranges::transform(sources, records.begin(), &Source::record);
  const std::vector<std::string> answers =
      ask_of_lines(ranks, origin, names, records, [&](RowWalker& walker, ByteWriter& answer) {
        for (const FoundItem& found : walker.items()) {
          if (contains(items, found.item))
            answer.put(found.item).put(found.cell).put(donor_text(origin.shape, walker.record(), found));
        }
      });
  MovedItems moved;
  for (std::size_t place = 0; place < sources.size(); ++place) {
    for (ByteReader reader(answers[place], "a message"); !reader.at_end();) {
      const auto item = reader.get<Item>();
      Donor donor{records[place], reader.get<std::size_t>(), reader.get<std::string>()};
      if (item == sources[place].item) moved[{sources[place].gaining_row, item}].push_back(std::move(donor));
    }
  }
  return moved;
}

}  // namespace ruleveil::text
