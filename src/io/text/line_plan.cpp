#include "io/text/line_plan.hpp"

#include "io/text/line_requests.hpp"
#include "parallel/row_owners.hpp"

// The rank that owns an order fetches its lines from the ranks that hold them, edits it, and sends the changes back.
namespace ruleveil::text {
namespace {

bool lines_are_scattered(const Communicator& ranks, const Orders& orders) {
  Count apart_over_adjacent = 0;
  for (Count order = 0; order < orders.items.size(); ++order) {
    for (Count place = orders.items.offsets[order] + 1; place < orders.items.offsets[order + 1]; ++place) {
      apart_over_adjacent += orders.lines[place] <= orders.lines[place - 1] + 1 ? -1 : 1;
    }
  }
  return ranks.sum(apart_over_adjacent) > 0;
}

std::vector<Count> lines_of_order(const Orders& orders, Count order) {
  std::vector<Count> lines(orders.lines.begin() + orders.items.offsets[order],
                           orders.lines.begin() + orders.items.offsets[order + 1]);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return lines;
}

// The lines of the edited orders, sorted.
std::vector<OrderLine> fetch_lines(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names,
                                   const std::vector<Edit>& edits) {
  std::vector<Count> numbers;
  for (std::size_t next = 0; next < edits.size(); next += with_key(edits, &Edit::row, edits[next].row).size()) {
    std::ranges::copy(lines_of_order(origin.orders, edits[next].row), std::back_inserter(numbers));
  }
  std::ranges::sort(numbers);
  const auto read = [](RowWalker& walker, ByteWriter& answer) {
    const std::span<const FoundItem> items = walker.items();
    answer.put(std::string(walker.record().raw)).put(std::vector(items.begin(), items.end()));
  };
  std::vector<OrderLine> lines;
  for (const std::string& answer : ask_of_lines(ranks, origin, names, numbers, read)) {
    ByteReader reader(answer, "a message");
    lines.push_back({numbers[lines.size()], reader.get<std::string>(), reader.get<std::vector<FoundItem>>()});
  }
  return lines;
}

// Whether an edit does more than take lines out.
bool rewrites_lines(const Shape& shape, const CarriedColumns& carried, const Precedent& precedent) {
  for (std::size_t number = 0; number < carried.size(); ++number) {
    const CarriedColumn& column = carried[number];
    const bool moves = column.scope == Scope::first_line || column.scope == Scope::last_line;
    if (moves || column.formula || shape.columns[number].role == Role::position) return true;
  }
  return precedent.adds_items() || shape.lists.split != no_split;
}

std::vector<LineChange> removed_lines(const Orders& orders, std::span<const Edit> edits) {
  const Count order = edits.front().row;
  std::vector<LineChange> changes;
  for (Count place = orders.items.offsets[order]; place < orders.items.offsets[order + 1]; ++place) {
    if (removes(edits, orders.items.items[place])) changes.push_back({orders.lines[place], LineChange::Kind::remove});
  }
  if (changes.size() == orders.items[order].size()) throw emptied_order_error();
  return changes;
}

}  // namespace

std::vector<LineChange> plan_lines(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names,
                                   const CarriedColumns& carried, const Precedent& precedent,
                                   const std::vector<Edit>& edits) {
  const Orders& orders = origin.orders;
  const RowOwners owners(ranks, origin.first_row);
  const OrderEditor editor{origin, carried, precedent, lines_are_scattered(ranks, orders)};
  const bool rewrites = rewrites_lines(origin.shape, carried, precedent);
  const auto fetched = rewrites ? fetch_lines(ranks, origin, names, edits) : std::vector<OrderLine>();
  const auto changes_of = [&](std::span<const Edit> of_order) {
    if (!rewrites) return removed_lines(orders, of_order);
    std::vector<OrderLine> lines;
    for (const Count line : lines_of_order(orders, of_order.front().row))
      lines.push_back(with_key(fetched, &OrderLine::line, line).front());
    return editor.edit(orders.items.first_row + of_order.front().row, lines, of_order);
  };
  std::vector<std::string> outgoing(ranks.size());
  ranks.agree([&] {
    for (std::size_t next = 0; next < edits.size();) {
      const std::span<const Edit> of_order = with_key(edits, &Edit::row, edits[next].row);
      for (const LineChange& change : changes_of(of_order)) {
        outgoing[owners.of(change.line)] += ByteWriter().put(change.line).put(change.kind).put(change.text).bytes();
      }
      next += of_order.size();
    }
  });
  std::vector<LineChange> changes;
  for (const std::string& incoming : ranks.exchange(std::move(outgoing))) {
    for (ByteReader reader(incoming, "a message"); !reader.at_end();) {
      changes.push_back(
          {reader.get<Count>() - origin.first_row, reader.get<LineChange::Kind>(), reader.get<std::string>()});
    }
  }
  std::stable_sort(changes.begin(), changes.end());
  return changes;
}

}  // namespace ruleveil::text
