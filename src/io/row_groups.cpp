#include "io/row_groups.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/random.hpp"
#include "io/origin.hpp"
#include "io/text/encoding.hpp"
#include "io/text/line_requests.hpp"
#include "io/text/totals.hpp"

namespace ruleveil {
namespace {

using namespace text;

// A binned column groups the rows by its bins.
std::optional<std::vector<std::uint64_t>> group_by_items(const Database& data, const std::string& column) {
  const std::vector<std::string>& names = data.columns.names;
  const auto named = std::ranges::find(names, folded(column), [](const std::string& name) { return folded(name); });
  if (named == names.end()) return std::nullopt;
  std::vector<std::uint64_t> keys(data.rows.size(), no_item);
  for (Count row = 0; row < data.rows.size(); ++row) {
    for (const Item item : data.rows[row]) {
      if (data.columns.of_item[item] == named - names.begin()) keys[row] = item;
    }
  }
  return keys;
}

// Which of the order's own cells are missing, and the signs of its line's amounts.
std::uint64_t kind_of_order(const Shape& shape, const CarriedColumns& carried, const Line& line) {
  std::uint64_t kind = 0;
  for (std::size_t column = 0; column < carried.size(); ++column) {
    if (shape.columns[column].role != Role::carried) continue;
    const Cell& cell = line.cells[column];
    if (carried[column].scope != Scope::line) {
      kind = hash_with(kind, std::uint64_t(carried[column].scope != Scope::last_line && shape.is_missing(cell)));
    } else if (const std::optional<AmountStyle>& style = carried[column].amount) {
      kind = hash_with(kind, std::uint64_t(amount_in(cell.text, *style).value_or(0) < 0));
    }
  }
  return kind;
}

std::vector<Count> first_records(const TextOrigin& origin, Count rows) {
  std::vector<Count> records(rows);
  for (Count row = 0; row < rows; ++row) {
    records[row] = origin.shape.layout == Layout::order_lines ? origin.orders.lines[origin.orders.items.offsets[row]]
                                                              : origin.first_row + row;
  }
  return records;
}

}  // namespace

std::optional<std::vector<std::uint64_t>> group_rows(const Communicator& ranks, const LoadedDatabase& data,
                                                     const std::string& column) {
  if (auto keys = column.empty() ? std::nullopt : group_by_items(data.database, column)) return keys;
  const Origin& origin = *data.origin;
  const bool has_orders = origin.text && origin.text->shape.layout == Layout::order_lines;
  if (column.empty() && !has_orders) return std::nullopt;
  if (!origin.text)
    throw input_error(fmt::format("--within {}: in HDF5 or joined data, name a column that is mined", shown(column)));

  const Shape& shape = origin.text->shape;
  const std::size_t named =
      column.empty() ? no_column : required_column(shape.columns, column, "--within", shape.file.name);
  const CarriedColumns none;
  const CarriedColumns& carried = has_orders ? carried_columns(ranks, origin) : none;
  if (has_orders && named != no_column && shape.columns[named].role != Role::ignored &&
      (carried[named].scope == Scope::line || carried[named].scope == Scope::last_line)) {
    throw input_error(fmt::format(
        "--within {}: the lines of an order differ in that column; name one that describes the order", shown(column)));
  }
  const auto read_key = [&](RowWalker& walker, ByteWriter& answer) {
    const std::span<const FoundItem> items = walker.items();
    const Line line = line_of(shape, walker.record(), items);
    std::uint64_t key = kind_of_order(shape, carried, line);
    for (const char byte : named == no_column ? std::string_view() : line.cells[named].text)
      key = hash_with(key, std::uint8_t(byte));
    answer.put(key);
  };
  std::vector<std::uint64_t> keys;
  for (const std::string& answer : ask_of_lines(ranks, *origin.text, origin.names,
                                                first_records(*origin.text, data.database.rows.size()), read_key)) {
    keys.push_back(ByteReader(answer, "a message").get<std::uint64_t>());
  }
  return keys;
}

}  // namespace ruleveil
