#include "io/join/row_join.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/item_numbers.hpp"
#include "io/join/id_checks.hpp"
#include "io/text/orders.hpp"
#include "parallel/rows.hpp"

namespace ruleveil::join {
namespace {

// Groups the ids as those of order lines are, with a line for each row, whose one item is the number of its part. The
// parts' ids are dropped, since their memory is needed next.
text::Orders group_ids(const Communicator& ranks, std::vector<PartData>& parts) {
  IdRuns runs;
  Partition lines;
  for (Item part = 0; part < parts.size(); ++part) {
    const IdList ids = std::exchange(parts[part].ids, {});
    for (Count row = 0; row < ids.size(); ++row) {
      lines.append({&part, 1});
      runs.ids.append(ids[row]);
      runs.offsets.push_back(lines.size());
    }
  }
  number_rows(ranks, lines);
  return text::group_orders(ranks, std::move(runs), std::move(lines));
}

// From the global number of such a line to that of its row in one part.
class RowNumbers {
 public:
  RowNumbers(const Communicator& ranks, Count first_line, Count first_row)
      : owners_(ranks, first_line), shifts_(ranks.all_gather(std::vector{first_row - first_line})) {}

  Count of(Count line) const { return line + shifts_[owners_.of(line)]; }

 private:
  RowOwners owners_;
  std::vector<Count> shifts_;
};

// All but the database.
JoinedRows match_ids(const Communicator& ranks, std::vector<PartData>& parts) {
  text::Orders orders = group_ids(ranks, parts);
  JoinedRows joined{.ids = std::move(orders.ids)};
  Count first_line = 0;
  for (const PartData& part : parts) first_line += part.database.rows.first_row;
  std::vector<RowNumbers> row_numbers;
  for (const PartData& part : parts) {
    const Partition& rows = part.database.rows;
    row_numbers.emplace_back(ranks, std::exchange(first_line, first_line + rows.size()), rows.first_row);
    joined.parts.push_back({rows.first_row, rows.size(), rows.total_rows, std::vector(joined.ids.size(), no_row)});
  }
  ranks.agree([&] {
    for (Count row = 0; row < orders.items.size(); ++row) {
      for (Count place = orders.items.offsets[row]; place < orders.items.offsets[row + 1]; ++place) {
        const Item part = orders.items.items[place];
        const Count part_row = row_numbers[part].of(orders.lines[place]);
        if (std::exchange(joined.parts[part].of_joined[row], part_row) == no_row) continue;
        throw input_error(
            fmt::format("{} has the id {} in two rows; keep one, or give --id every column that it takes to name a row",
                        parts[part].file_name, shown_id(joined.ids[row])));
      }
    }
  });
  return joined;
}

}  // namespace

void add_part(const Communicator& ranks, const PartRows& places, Database part, Database& joined) {
  const auto arrived = fetch_rows<Item>(ranks, places, [&](Count row) { return part.rows[row]; });
  part.rows = {};
  std::vector<std::string> names = joined.dictionary.names();
  const auto first_item = Item(names.size());
  std::ranges::copy(part.dictionary.names(), std::back_inserter(names));
  Partition rows;
  rows.items.reserve(joined.rows.items.size() + arrived.values.size());
  rows.offsets.reserve(arrived.offsets.size());
  for (Count row = 0; row < arrived.size(); ++row) {
    if (row < joined.rows.size()) std::ranges::copy(joined.rows[row], std::back_inserter(rows.items));
    for (const Item item : arrived[row]) rows.items.push_back(first_item + item);
    rows.offsets.push_back(Count(rows.items.size()));
  }
  joined.rows = std::move(rows);
  joined.dictionary = Dictionary(names);
  rename_items(names, joined.dictionary, joined.rows);
  number_rows(ranks, joined.rows);
}

JoinedRows join_rows(const Communicator& ranks, std::vector<PartData> parts) {
  JoinedRows joined = match_ids(ranks, parts);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    add_part(ranks, joined.parts[part], std::move(parts[part].database), joined.database);
  }
  return joined;
}

}  // namespace ruleveil::join
