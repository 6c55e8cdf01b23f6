#include "io/described_rows.hpp"

#include <set>

#include "io/join/row_join.hpp"
#include "io/part_paths.hpp"
#include "io/release_reader.hpp"
#include "io/text/encoding.hpp"
#include "io/text/labelled_items.hpp"

namespace ruleveil {
namespace {

// All parts have one, or none.
bool has_label_column(const Origin& origin) {
  const Origin& file = origin.first_file();
  return file.text && file.text->shape.label_column != text::no_column;
}

Database labelled_data(Runtime& runtime, const LoadedDatabase& data) {
  if (data.origin->parts.empty()) return text::read_labelled_items(runtime, *data.origin->text);
  Database joined;
  for (const Part& part : data.origin->parts) {
    join::add_part(runtime.ranks, part.rows, text::read_labelled_items(runtime, *part.origin->text), joined);
  }
  return joined;
}

// Nothing if a file lacks the data's column of labels.
std::optional<Database> labelled_release(Runtime& runtime, const std::string& path, const Origin& origin) {
  if (!is_pattern(path)) {
    auto release = origin.text ? read_labelled_release(runtime, path, origin) : std::nullopt;
    return release ? std::optional(std::move(release->database)) : std::nullopt;
  }
  std::vector<join::PartData> parts;
  for (const std::string& part_path : part_paths(path, origin.paths_of_parts())) {
    auto part = read_labelled_release(runtime, part_path, *origin.parts[parts.size()].origin);
    if (!part) return std::nullopt;
    parts.push_back({part_path, std::move(part->database), std::move(part->ids)});
  }
  return join::join_rows(runtime.ranks, std::move(parts)).database;
}

DescribedRows by_lines(Database labelled, const Origin& origin) {
  DescribedRows described{std::move(labelled.rows)};
  for (const std::string& name : labelled.dictionary.names()) {
    const std::size_t zero = name.find('\0');
    const std::string label = name.substr(zero + 1);
    described.items.push_back(origin.names.find(name.substr(0, zero)).value_or(no_item));
    described.descriptions.push_back(origin.options.fold_case ? text::folded(label) : label);
  }
  return described;
}

// An item without a label goes by its name.
DescribedRows by_labels(const Database& database, const LoadedDatabase& data) {
  DescribedRows described{database.rows};
  for (const std::string& name : database.dictionary.names()) {
    const auto item = data.origin->names.find(name);
    const std::string& label = item && !data.labels[*item].empty() ? data.labels[*item] : name;
    described.items.push_back(item.value_or(no_item));
    described.descriptions.push_back(data.origin->options.fold_case ? text::folded(label) : label);
  }
  return described;
}

}  // namespace

std::optional<DescribedRows> describe_data(Runtime& runtime, const LoadedDatabase& data) {
  if (data.labels.empty()) return std::nullopt;
  const Origin& origin = *data.origin;
  if (has_label_column(origin)) return by_lines(labelled_data(runtime, data), origin);
  std::set<std::string_view> seen;
  for (const std::string& label : data.labels) {
    if (!label.empty() && !seen.insert(label).second) return by_labels(data.database, data);
  }
  return std::nullopt;
}

DescribedRows describe_release(Runtime& runtime, const std::string& path, const Database& release,
                               const LoadedDatabase& data) {
  const Origin& origin = *data.origin;
  auto labelled = has_label_column(origin) ? labelled_release(runtime, path, origin) : std::nullopt;
  return labelled ? by_lines(std::move(*labelled), origin) : by_labels(release, data);
}

}  // namespace ruleveil
