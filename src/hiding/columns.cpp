#include "hiding/columns.hpp"

#include <fmt/core.h>

#include "core/spelling.hpp"
#include "mining/hidden_columns.hpp"
#include "parallel/rows.hpp"

namespace ruleveil {

Columns columns_of(const Communicator& ranks, const Database& data, bool is_literal) {
  if (data.is_table() || is_literal) return data.columns;
  const Item item_count = data.dictionary.size();
  std::vector<Itemset> groups = find_hidden_columns(ranks, data.rows, item_count);
  if (groups.empty()) return {};
  // Among columns, an item that every row holds is a column with one value.
  const std::vector<Count> counts = count_items(ranks, data.rows, item_count);
  for (Item item = 0; item < item_count; ++item) {
    if (counts[item] == data.rows.total_rows) groups.push_back({item});
  }
  Columns columns{std::vector<std::string>(groups.size()), std::vector<std::uint32_t>(item_count, no_item)};
  for (std::uint32_t column = 0; column < groups.size(); ++column) {
    for (const Item item : groups[column]) columns.of_item[item] = column;
  }
  auto next = std::uint32_t(groups.size());
  for (std::uint32_t& column : columns.of_item) column = column == no_item ? next++ : column;
  return columns;
}

Columns columns_to_respect(Runtime& runtime, const Database& data, const HidingRequest& request) {
  if (request.columns) return *request.columns;
  Columns columns = columns_of(runtime.ranks, data, request.literal);
  if (data.is_table() || columns.names.empty()) return columns;
  const bool may_leave_gaps = request.edits == EditKinds::remove || request.edits == EditKinds::both;
  runtime.progress.note(fmt::format(
      "The items form {}, with one value in each row. {}", counted(std::ssize(columns.names), "hidden column"),
      may_leave_gaps ? "A removal leaves a gap that shows a recipient the edited row; drop --edits to avoid that."
                     : "They are edited as a table's cells are, so that no row shows a gap."));
  return columns;
}

}  // namespace ruleveil
