#include "io/join/row_join.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/item_numbers.hpp"
#include "io/join/id_checks.hpp"
#include "io/text/orders.hpp"
#include "parallel/rows.hpp"

// The parts' rows are grouped as the lines of orders are. Each such line starts with a mark of its part, which is
// numbered after the items.
namespace ruleveil::join {
namespace {

Dictionary all_names(const std::vector<PartData>& parts) {
  std::vector<std::string> names;
  for (const PartData& part : parts) std::ranges::copy(part.database.dictionary.names(), std::back_inserter(names));
  return Dictionary(std::move(names));
}

// Empties the part, whose memory is needed next.
void append_lines(PartData& part, const Dictionary& dictionary, Item mark, IdRuns& runs, Partition& lines) {
  const std::vector<Item> numbers = numbers_in(dictionary, part.database.dictionary.names());
  const Partition rows = std::exchange(part.database.rows, {});
  const IdList ids = std::exchange(part.ids, {});
  for (Count row = 0; row < rows.size(); ++row) {
    lines.items.push_back(mark);
    for (const Item item : rows[row]) lines.items.push_back(numbers[item]);
    lines.offsets.push_back(Count(lines.items.size()));
    runs.ids.append(ids[row]);
    runs.offsets.push_back(lines.size());
  }
}

// From the global number of a line to that of its row in one part.
class RowNumbers {
 public:
  RowNumbers(const Communicator& ranks, Count first_line, Count first_row)
      : holders_(ranks, first_line), shifts_(ranks.all_gather(std::vector{first_row - first_line})) {}

  Count of(Count line) const { return line + shifts_[holders_.of(line)]; }

 private:
  text::LineHolders holders_;
  std::vector<Count> shifts_;
};

}  // namespace

JoinedRows join_rows(const Communicator& ranks, std::vector<PartData> parts) {
  JoinedRows joined{{all_names(parts)}};
  const Item first_mark = joined.database.dictionary.size();
  IdRuns runs;
  Partition lines;
  for (PartData& part : parts) {
    const Partition& rows = part.database.rows;
    const auto mark = Item(first_mark + joined.parts.size());
    joined.parts.push_back({rows.first_row, rows.size(), rows.total_rows});
    append_lines(part, joined.database.dictionary, mark, runs, lines);
  }
  number_rows(ranks, lines);
  std::vector<RowNumbers> row_numbers;
  Count first_line = lines.first_row;
  for (const PartRows& part : joined.parts) {
    row_numbers.emplace_back(ranks, std::exchange(first_line, first_line + part.local_rows), part.first_row);
  }
  text::Orders orders = text::group_orders(ranks, std::move(runs), std::move(lines));
  joined.ids = std::move(orders.ids);
  for (PartRows& part : joined.parts) part.of_joined.assign(orders.items.size(), no_row);

  Partition& rows = joined.database.rows;
  rows.items.reserve(orders.items.items.size());
  ranks.agree([&] {
    for (Count row = 0; row < orders.items.size(); ++row) {
      for (Count place = orders.items.offsets[row]; place < orders.items.offsets[row + 1]; ++place) {
        const Item item = orders.items.items[place];
        if (item < first_mark) {
          rows.items.push_back(item);
          continue;
        }
        const Item part = item - first_mark;
        const Count part_row = row_numbers[part].of(orders.lines[place]);
        if (std::exchange(joined.parts[part].of_joined[row], part_row) == no_row) continue;
        throw input_error(
            fmt::format("{} has the id {} in two rows; keep one, or give --id every column that it takes to name a row",
                        parts[part].file_name, shown_id(joined.ids[row])));
      }
      rows.offsets.push_back(Count(rows.items.size()));
    }
  });
  normalize_rows(rows);
  number_rows(ranks, rows);
  return joined;
}

}  // namespace ruleveil::join
