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

// Which of the order's own cells are missing, and which of its line's amounts are negative; zero if none is.
std::uint64_t kind_of_order(const Shape& shape, const CarriedColumns& carried, const Line& line) {
  std::uint64_t kind = 0;
  for (std::size_t column = 0; column < carried.size(); ++column) {
    if (shape.columns[column].role != Role::carried) continue;
    const Cell& cell = line.cells[column];
    const Scope scope = carried[column].scope;
    const std::optional<AmountStyle>& style = carried[column].amount;
    const bool is_unusual = scope == Scope::line ? style && amount_in(cell.text, *style).value_or(0) < 0
                                                 : scope != Scope::last_line && shape.is_missing(cell);
    if (is_unusual) kind = hash_with(kind, column);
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

bool has_orders(const Origin& file) { return file.text && file.text->shape.layout == Layout::order_lines; }

// Hashes of what rows must agree on.
struct Traits {
  std::uint64_t kind = 0;
  std::uint64_t cell = 0;  // zero for a missing one
};

// Of the file's local rows. `named` may be no_column.
std::vector<Traits> traits_in_file(const Communicator& ranks, const Origin& origin, Count rows, std::size_t named) {
  const Shape& shape = origin.text->shape;
  const CarriedColumns none;
  const CarriedColumns& carried = has_orders(origin) ? carried_columns(ranks, origin) : none;
  if (has_orders(origin) && named != no_column && shape.columns[named].role != Role::ignored &&
      (carried[named].scope == Scope::line || carried[named].scope == Scope::last_line)) {
    throw input_error(
        fmt::format("--within {}: the lines of an order differ in that column; name one that describes the order",
                    shown(shape.columns[named].name)));
  }
  const auto read_traits = [&](RowWalker& walker, ByteWriter& answer) {
    const std::span<const FoundItem> items = walker.items();
    const Line line = line_of(shape, walker.record(), items);
    Traits traits{kind_of_order(shape, carried, line)};
    for (const char byte : named == no_column ? std::string_view() : line.cells[named].text)
      traits.cell = hash_with(traits.cell, std::uint8_t(byte));
    answer.put(traits);
  };
  std::vector<Traits> all;
  for (const std::string& answer :
       ask_of_lines(ranks, *origin.text, origin.names, first_records(*origin.text, rows), read_traits)) {
    all.push_back(ByteReader(answer, "a message").get<Traits>());
  }
  return all;
}

// An order must be of one kind in each part. The cell is that of the first part which has one.
std::vector<Traits> traits_in_parts(const Communicator& ranks, const LoadedDatabase& data, const std::string& column) {
  if (!column.empty()) required_column(data.origin->columns_of_parts(), column, "--within", "the data");
  std::vector<Traits> all(data.database.rows.size());
  for (std::size_t number = 0; number < data.origin->parts.size(); ++number) {
    const Part& part = data.origin->parts[number];
    const std::size_t named = column.empty() ? no_column : column_named(part.origin->text->shape.columns, column);
    if (named == no_column && !has_orders(*part.origin)) continue;
    const std::vector<Traits> own = traits_in_file(ranks, *part.origin, part.rows.local_rows, named);
    const auto joined = join::fetch_rows<Traits>(ranks, part.rows, [&](Count row) { return std::span(&own[row], 1); });
    for (Count row = 0; row < joined.size(); ++row) {
      for (const Traits& traits : joined[row]) {
        if (traits.kind != 0) all[row].kind += hash_with(traits.kind, number);
        if (all[row].cell == 0) all[row].cell = traits.cell;
      }
    }
  }
  return all;
}

std::vector<Traits> traits_of_rows(const Communicator& ranks, const LoadedDatabase& data, const std::string& column) {
  const Origin& origin = *data.origin;
  if (!origin.parts.empty()) return traits_in_parts(ranks, data, column);
  if (!origin.text) throw input_error(fmt::format("--within {}: in HDF5, name a column that is mined", shown(column)));
  const Shape& shape = origin.text->shape;
  return traits_in_file(
      ranks, origin, data.database.rows.size(),
      column.empty() ? no_column : required_column(shape.columns, column, "--within", shape.file.name));
}

}  // namespace

std::optional<std::vector<std::uint64_t>> group_rows(const Communicator& ranks, const LoadedDatabase& data,
                                                     const std::string& column) {
  if (auto keys = column.empty() ? std::nullopt : group_by_items(data.database, column)) return keys;
  if (column.empty() && !has_orders(data.origin->first_file())) return std::nullopt;
  std::vector<std::uint64_t> keys;
  for (const Traits& traits : traits_of_rows(ranks, data, column)) keys.push_back(hash_with(traits.kind, traits.cell));
  return keys;
}

}  // namespace ruleveil
