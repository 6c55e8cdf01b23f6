#include <algorithm>
#include <utility>

#include "io/hdf5.hpp"
#include "io/item_numbers.hpp"
#include "parallel/row_owners.hpp"
#include "parallel/rows.hpp"
#include "parallel/send_rows.hpp"

namespace ruleveil {
namespace {

// The files are a table together only if each is one, with the same columns.
Columns joined_columns(const std::vector<Database>& parts, const Dictionary& dictionary) {
  Columns columns{parts.front().columns.names};
  const auto is_alike = [&](const Database& part) { return part.is_table() && part.columns.names == columns.names; };
  if (!std::all_of(parts.begin(), parts.end(), is_alike)) return {};
  columns.of_item.resize(dictionary.size());
  for (const Database& part : parts) {
    for (Item item = 0; item < part.dictionary.size(); ++item) {
      columns.of_item[*dictionary.find(part.dictionary.name(item))] = part.columns.of_item[item];
    }
  }
  return columns;
}

}  // namespace

Database read_hdf5_files(const Communicator& ranks, const std::vector<std::string>& paths) {
  if (paths.size() == 1) return read_hdf5(ranks, paths.front());
  std::vector<Database> parts;
  std::vector<std::string> names;
  Count total_rows = 0;
  for (const std::string& path : paths) {
    const Database& part = parts.emplace_back(read_hdf5(ranks, path));
    names.insert(names.end(), part.dictionary.names().begin(), part.dictionary.names().end());
    total_rows += part.rows.total_rows;
  }
  Database whole{Dictionary(std::move(names))};
  whole.columns = joined_columns(parts, whole.dictionary);
  const RowOwners owners(ranks, ranks.share_of(total_rows).begin);
  Count first_row = 0;
  for (Database& part : parts) {
    rename_items(part.dictionary.names(), whole.dictionary, part.rows);
    const auto owner_of = [&](Count row) { return owners.of(first_row + part.rows.first_row + row); };
    const auto arrived = send_rows<Item>(ranks, part.rows.size(), owner_of, [&](Count row) { return part.rows[row]; });
    for (Count row = 0; row < arrived.size(); ++row) whole.rows.append(arrived[row]);
    first_row += std::exchange(part, {}).rows.total_rows;
  }
  number_rows(ranks, whole.rows);
  return whole;
}

}  // namespace ruleveil
