#include "io/carried_check.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ruleveil {
namespace {

void append_listed(std::string& list, std::string_view gap, const std::string& text) {
  list.append(list.empty() ? "" : gap).append(text);
}

void note_carried_columns(RecordedProgress& progress, const text::Shape& shape, const text::CarriedColumns& carried) {
  std::string unchanged;
  std::string updated;
  for (std::size_t number = 0; number < carried.size(); ++number) {
    const text::Column& column = shape.columns[number];
    if (carried[number].formula || column.role == text::Role::position || column.role == text::Role::index) {
      append_listed(updated, ", ", text::shown(column.name));
    } else if (column.role == text::Role::carried) {
      append_listed(unchanged, ", ", text::shown(column.name));
    }
  }
  // The columns are checked again after the search.
  const auto note_once = [&](const std::string& text) {
    if (std::ranges::count(progress.notes(), text) == 0) progress.note(text);
  };
  if (!updated.empty()) note_once("Columns that are brought up to date with the edits: " + updated);
  if (!unchanged.empty()) note_once("Columns that are released as they are: " + unchanged);
}

}  // namespace

void check_carried_columns(Runtime& runtime, const LoadedDatabase& data, ItemSpan items) {
  const text::Shape& shape = data.origin->text->shape;
  const text::CarriedColumns& carried = carried_columns(runtime.ranks, *data.origin);
  std::string names;
  std::string arguments;
  // A table's columns are compared pair by pair instead.
  for (std::size_t number = 0; number < carried.size() && !items.empty() && !data.database.is_table(); ++number) {
    const auto is_shown = [&](Item item) { return contains(carried[number].shown_items, item); };
    if (!carried[number].shows_any_edit && std::none_of(items.begin(), items.end(), is_shown)) continue;
    append_listed(names, ", ", text::shown(shape.columns[number].name));
    append_listed(arguments, " --ignore ", text::as_argument(shape.columns[number].name));
  }
  if (!names.empty()) {
    throw input_error(
        fmt::format("the values of {} follow from a transaction's items, by no sum that could be brought up to date, "
                    "and would show the edits; leave them out of the release with --ignore {}",
                    names, arguments));
  }
  note_carried_columns(runtime.progress, shape, carried);
}

}  // namespace ruleveil
