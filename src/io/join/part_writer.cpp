#include "io/join/part_writer.hpp"

#include <fmt/core.h>

#include "io/item_numbers.hpp"

namespace ruleveil::join {
namespace {

constexpr std::string_view remedy =
    "which would show the edit, so nothing was published; use the default method and edits, or write one file such as "
    "release.h5";

// `numbers` gives the part's number of each joined item, or no_item.
Partition return_rows(const Communicator& ranks, const PartRows& part, const RowOwners& owners,
                      const Partition& release, const std::vector<Item>& numbers) {
  const auto owner_of = [&](Count row) {
    return part.of_joined[row] == no_row ? no_owner : owners.of(part.of_joined[row]);
  };
  const auto places =
      send_rows<Count>(ranks, release.size(), owner_of, [&](Count row) { return std::span(&part.of_joined[row], 1); });
  Itemset own;
  const auto arrived = send_rows<Item>(ranks, release.size(), owner_of, [&](Count row) {
    own.clear();
    for (const Item item : release[row]) {
      if (numbers[item] != no_item) own.push_back(numbers[item]);
    }
    return ItemSpan(own);
  });
  std::vector<Count> arrivals(part.local_rows);
  for (Count arrival = 0; arrival < arrived.size(); ++arrival)
    arrivals[places.values[arrival] - part.first_row] = arrival;
  Partition rows{.first_row = part.first_row, .total_rows = part.total_rows};
  for (const Count arrival : arrivals) rows.append(arrived[arrival]);
  return rows;
}

std::vector<Edit> return_edits(const Communicator& ranks, const Part& part, const RowOwners& owners,
                               std::span<const Edit> edits, const std::vector<Item>& numbers) {
  std::vector<std::vector<Edit>> outgoing(ranks.size());
  ranks.agree([&] {
    for (Edit edit : edits) {
      edit.item = numbers[edit.item];
      edit.row = part.rows.of_joined[edit.row];
      if (edit.item == no_item) continue;
      if (edit.row == no_row)
        throw hiding_error(fmt::format("{} would get an id that it lacks, {}", part.path, remedy));
      outgoing[owners.of(edit.row)].push_back(edit);
    }
  });
  std::vector<Edit> own;
  for (const std::vector<Edit>& incoming : ranks.exchange(std::move(outgoing))) {
    own.insert(own.end(), incoming.begin(), incoming.end());
  }
  for (Edit& edit : own) edit.row -= part.rows.first_row;
  std::ranges::sort(own);
  return own;
}

// An emptied row does not show among as many that were empty before. A table's gaps are those of one file.
void refuse_emptied_rows(const Communicator& ranks, const Part& part, const ReleasedPart& released) {
  if (part.origin->text->shape.is_table()) return;
  const Partition& rows = released.database.rows;
  Count emptied_over_empty = 0;
  for (Count row = 0; row < rows.size(); ++row) {
    if (rows[row].empty())
      emptied_over_empty += std::ranges::binary_search(released.edits, row, {}, &Edit::row) ? 1 : -1;
  }
  if (ranks.sum(emptied_over_empty) <= 0) return;
  throw hiding_error(fmt::format("an id of {} would lose all its items, {}", part.path, remedy));
}

}  // namespace

void check_part_formats(const std::vector<std::string>& paths, const Origin& origin) {
  for (std::size_t number = 0; number < paths.size(); ++number) {
    const Part& part = origin.parts[number];
    if (format_of(paths[number], part.origin.get()) != FileFormat::own_layout) {
      throw input_error(
          fmt::format("{} cannot hold {} in its own layout; end the pattern as the parts end, or in {{name}}",
                      paths[number], part.path));
    }
    const text::Shape& shape = part.origin->text->shape;
    for (const std::size_t column : shape.id_columns) {
      if (shape.columns[column].role != text::Role::ignored) continue;
      throw input_error(fmt::format("the parts of a release need their ids; take {} out of --ignore",
                                    text::shown(shape.columns[column].name)));
    }
  }
}

ReleasedPart share_of_part(const Communicator& ranks, const Part& part, const Database& release,
                           std::span<const Edit> edits) {
  const Dictionary& names = part.origin->names.dictionary();
  const std::vector<Item> numbers = numbers_in(names, release.dictionary.names());
  const RowOwners owners(ranks, part.rows.first_row);
  ReleasedPart released;
  released.edits = return_edits(ranks, part, owners, edits, numbers);
  released.database.dictionary = names;
  released.database.rows = return_rows(ranks, part.rows, owners, release.rows, numbers);
  refuse_emptied_rows(ranks, part, released);
  return released;
}

}  // namespace ruleveil::join
