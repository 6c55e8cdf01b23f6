#include "io/join/part_reader.hpp"

#include <fmt/core.h>

#include "io/join/id_checks.hpp"
#include "io/join/part_options.hpp"
#include "io/part_paths.hpp"
#include "io/release_reader.hpp"
#include "io/text/encoding.hpp"

namespace ruleveil::join {
namespace {

using text::Role;
using text::Shape;

void check_files(const std::vector<std::string>& paths, const ReadOptions& options) {
  if (options.id_column.empty()) throw input_error("--join needs --id COLUMN, by which the parts' rows are matched");
  if (paths.size() > most_parts) {
    throw input_error(fmt::format("--join takes at most {} files, not {}", most_parts, paths.size()));
  }
  if (format_of(paths.front(), nullptr) == FileFormat::hdf5) {
    throw input_error(paths.front() + " is HDF5, which has no ids; --join is for text");
  }
}

// An id is never renumbered, even if it is the unnamed first column of pandas.
void keep_ids(Shape& shape) {
  for (const std::size_t column : shape.id_columns) {
    if (shape.columns[column].role == Role::index) shape.columns[column].role = Role::carried;
  }
}

void require_one_kind(const Shape& first, const Shape& other) {
  if (first.layout == other.layout || (first.is_table() && other.is_table())) return;
  throw input_error(fmt::format("{} is read as {} and {} as {}; the parts of --join need one layout", first.file.name,
                                text::layout_name(first.layout), other.file.name, text::layout_name(other.layout)));
}

// A column that is not mined gives no item, so parts may share it.
void require_own_columns(const std::vector<text::ShapedText>& texts) {
  text::TextMap<const Shape*> holders;
  for (const text::ShapedText& text : texts) {
    const Shape& shape = text.shape;
    for (const text::Column& column : shape.columns) {
      if (column.role != Role::mined || (!shape.is_table() && shape.layout != Layout::onehot)) continue;
      const Shape* holder = holders.try_emplace(text::folded(column.name), &shape).first->second;
      if (holder == &shape) continue;
      throw input_error(fmt::format("the column {} is in both {} and {}; rename one, or name it in --id or --ignore",
                                    text::shown(column.name), holder->file.name, shape.file.name));
    }
  }
}

void require_own_items(const std::vector<PartData>& parts, bool fold_case) {
  text::TextMap<const PartData*> holders;
  for (const PartData& part : parts) {
    for (const std::string& name : part.database.dictionary.names()) {
      const PartData* holder = holders.try_emplace(fold_case ? text::folded(name) : name, &part).first->second;
      if (holder == &part) continue;
      throw input_error(
          fmt::format("the item {} is in both {} and {}; --join is for parts with different items, and files of "
                      "order lines that share items are read together without it",
                      text::shown(name), holder->file_name, part.file_name));
    }
  }
}

// As in one file, flags beside other columns leave it a table, but lists and the flags of ARFF do not.
bool form_table(const std::vector<text::TextDatabase>& reads) {
  const auto is_table = [](const text::TextDatabase& read) { return read.database.is_table(); };
  return std::ranges::any_of(reads, is_table) && std::ranges::all_of(reads, [&](const text::TextDatabase& read) {
           const Shape& shape = read.origin.shape;
           return is_table(read) || (shape.layout == Layout::table && shape.lists.split == no_split);
         });
}

// The columns of all the parts, side by side.
Columns joined_columns(const std::vector<text::TextDatabase>& reads, const Dictionary& dictionary) {
  Columns columns{.of_item = std::vector<std::uint32_t>(dictionary.size())};
  for (const text::TextDatabase& read : reads) {
    const Columns& own = read.origin.columns;
    for (Item item = 0; item < own.of_item.size(); ++item) {
      const Item number = *dictionary.find(read.database.dictionary.name(item));
      columns.of_item[number] = std::uint32_t(columns.names.size()) + own.of_item[item];
    }
    columns.names.insert(columns.names.end(), own.names.begin(), own.names.end());
  }
  return columns.names.empty() ? Columns() : columns;
}

// Leaves the reads without rows and ids.
std::vector<PartData> take_rows(const Communicator& ranks, std::vector<text::TextDatabase>& reads) {
  std::vector<PartData> parts;
  for (text::TextDatabase& read : reads) {
    const Shape& shape = read.origin.shape;
    parts.push_back({shape.file.name, {read.database.dictionary, std::move(read.database.rows)}, std::move(read.ids)});
    if (shape.layout != Layout::order_lines) require_ids(ranks, parts.back(), shape);
  }
  return parts;
}

JoinedRows join_checked(const Communicator& ranks, std::vector<PartData> parts) {
  std::vector<std::string> file_names;
  file_names.reserve(parts.size());
  for (const PartData& part : parts) file_names.push_back(part.file_name);
  JoinedRows joined = join_rows(ranks, std::move(parts));
  require_matching_ids(ranks, joined, file_names);
  return joined;
}

std::vector<std::string> joined_labels(const std::vector<text::TextDatabase>& reads, const Dictionary& dictionary) {
  std::vector<std::string> labels;
  for (const text::TextDatabase& read : reads) {
    if (!read.labels.empty()) labels.resize(dictionary.size());
    for (Item item = 0; item < read.labels.size(); ++item) {
      labels[*dictionary.find(read.database.dictionary.name(item))] = read.labels[item];
    }
  }
  return labels;
}

void describe_join(Progress& progress, const Origin& origin, const Database& joined) {
  std::string lacking;
  for (const Part& part : origin.parts) {
    const Count lacked = joined.rows.total_rows - part.rows.total_rows;
    if (lacked > 0)
      lacking += fmt::format("{} {} lacks {}", lacking.empty() ? ";" : ",", part.path, counted(lacked, "id"));
  }
  progress.note(fmt::format("Read {}, joined by id into {} and {}{}", counted(std::ssize(origin.parts), "part"),
                            counted(joined.rows.total_rows, "transaction"), counted(joined.dictionary.size(), "item"),
                            lacking));
}

}  // namespace

LoadedDatabase read_parts(Runtime& runtime, const std::vector<std::string>& paths, Origin& origin) {
  const Communicator& ranks = runtime.ranks;
  const bool fold_case = origin.options.fold_case;
  check_files(paths, origin.options);
  std::vector<text::TextFile> files;
  files.reserve(paths.size());
  for (const std::string& path : paths) files.push_back(text::open_text(ranks, path, origin.options));
  const std::vector<ReadOptions> options = options_of_parts(ranks, files, origin.options);
  std::vector<text::ShapedText> texts;
  for (std::size_t part = 0; part < files.size(); ++part) {
    keep_ids(texts.emplace_back(text::find_shape(ranks, {files[part]}, options[part])).shape);
    require_one_kind(texts.front().shape, texts.back().shape);
  }
  require_own_columns(texts);
  std::vector<text::TextDatabase> reads;
  reads.reserve(texts.size());
  for (text::ShapedText& text : texts) reads.push_back(text::read_text(runtime, std::move(text), fold_case));
  const bool is_table = form_table(reads);
  for (text::TextDatabase& read : reads) {
    if (is_table) read.database.columns = read.origin.columns;
    text::describe_reading(runtime, read, fold_case);
  }

  std::vector<PartData> parts = take_rows(ranks, reads);
  require_own_items(parts, fold_case);
  JoinedRows joined = join_checked(ranks, std::move(parts));
  const Dictionary& dictionary = joined.database.dictionary;
  origin.joined_columns = joined_columns(reads, dictionary);
  if (is_table) joined.database.columns = origin.joined_columns;
  std::vector<std::string> labels = joined_labels(reads, dictionary);
  for (std::size_t part = 0; part < reads.size(); ++part) {
    Origin own{options[part], text::format_extension(paths[part]),
               text::ItemNames(std::move(reads[part].database.dictionary), fold_case), std::move(reads[part].origin)};
    origin.parts.push_back({paths[part], std::make_shared<Origin>(std::move(own)), std::move(joined.parts[part])});
  }
  describe_join(runtime.progress, origin, joined.database);
  return {std::move(joined.database), nullptr, std::move(joined.ids), std::move(labels)};
}

LoadedDatabase read_released_parts(Runtime& runtime, const std::string& pattern, const Origin& origin) {
  std::vector<text::TextDatabase> reads;
  for (const std::string& path : part_paths(pattern, origin.paths_of_parts())) {
    reads.push_back(read_release_with_ids(runtime, path, *origin.parts[reads.size()].origin));
  }
  const bool is_table = form_table(reads);
  JoinedRows joined = join_checked(runtime.ranks, take_rows(runtime.ranks, reads));
  if (is_table) joined.database.columns = joined_columns(reads, joined.database.dictionary);
  return {std::move(joined.database), nullptr, std::move(joined.ids)};
}

}  // namespace ruleveil::join
