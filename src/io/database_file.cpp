#include "io/database_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "io/hdf5.hpp"
#include "io/join/part_reader.hpp"
#include "io/join/part_writer.hpp"
#include "io/part_paths.hpp"
#include "io/text/basket_writer.hpp"
#include "io/text/labels.hpp"
#include "io/text/release_writer.hpp"

namespace ruleveil {
namespace {

bool is_hdf5(const std::string& path) { return format_of(path, nullptr) == FileFormat::hdf5; }

void watch_inputs(const Communicator& ranks, const std::vector<std::string>& paths, Origin& origin) {
  ranks.on_root([&] {
    for (const std::string& path : paths) {
      std::error_code unreadable;
      if (is_hdf5(path) != is_hdf5(paths.front())) throw input_error("HDF5 and text cannot be read as one database");
      if (std::filesystem::is_regular_file(path, unreadable))
        origin.watched.push_back(std::make_shared<text::ByteFile>(path));
    }
  });
}

Database read_binary(Runtime& runtime, const std::vector<std::string>& paths, const ReadOptions& options) {
  const bool names_columns = !options.ignore.empty() || !options.carry.empty() || !options.bins.empty() ||
                             !options.where.empty() || !options.id_column.empty() || !options.label_column.empty() ||
                             options.split.value_or(no_split) != no_split;
  if (names_columns || options.missing) {
    throw input_error(paths.front() + " is HDF5 and is read as it is; give options on columns and cells to `convert`");
  }
  Database database = read_hdf5_files(runtime.ranks, paths);
  if (database.rows.total_rows == 0) throw input_error(paths.front() + " holds no transactions");
  if (options.fold_case && database.is_table()) throw input_error("give --fold-case to `convert`, for a table in HDF5");
  if (options.fold_case) text::fold_case(runtime.ranks, nullptr, database);
  runtime.progress.note(fmt::format("Read {} and {} from {} (HDF5)", counted(database.rows.total_rows, "transaction"),
                                    counted(database.dictionary.size(), "item"),
                                    paths.size() == 1 ? paths.front() : counted(Count(paths.size()), "file")));
  return database;
}

FileFormat output_format(const std::string& path, const Origin* origin) {
  const std::optional<FileFormat> format = format_of(path, origin);
  if (format && !(format == FileFormat::hdf5 && is_compressed(path))) return *format;
  throw input_error(
      fmt::format("the name {} does not say which format to write; end it in .h5, or in .dat, .csv or "
                  ".tsv{}, which .gz may follow",
                  path, origin == nullptr ? "" : " or as the input does"));
}

void note_what_is_left_out(Progress& progress, const std::string& path, const text::Shape& shape) {
  std::string names;
  for (const text::Column& column : shape.columns) {
    if (column.role == text::Role::ignored) names += (names.empty() ? "" : ", ") + text::shown(column.name);
  }
  if (!names.empty()) progress.note(fmt::format("{} will lack {}; --carry keeps a column unmined", path, names));
}

void check_release_in_parts(Runtime& runtime, const std::string& pattern, const LoadedDatabase& data) {
  const std::vector<std::string> inputs = data.origin ? data.origin->paths_of_parts() : std::vector<std::string>();
  const std::vector<std::string> paths = part_paths(pattern, inputs);
  check_outputs(runtime.ranks, paths, files_read(inputs, data.origin->options));
  join::check_part_formats(paths, *data.origin);
  for (std::size_t part = 0; part < paths.size(); ++part) {
    note_what_is_left_out(runtime.progress, paths[part], data.origin->parts[part].origin->text->shape);
  }
}

}  // namespace

std::vector<std::string> files_read(std::vector<std::string> paths, const ReadOptions& options) {
  if (!options.labels_path.empty() && options.labels_path != no_labels) paths.push_back(options.labels_path);
  return paths;
}

LoadedDatabase read_database(Runtime& runtime, const std::vector<std::string>& paths, const ReadOptions& given) {
  ReadOptions options = given;
  if (!given.labels_path.empty()) options.label_column.clear();  // it names a column of that file
  const auto origin = std::make_shared<Origin>(Origin{options, text::format_extension(paths.front())});
  if (std::ranges::count(files_read(paths, given), "-") > 1) throw input_error("standard input can be read only once");
  watch_inputs(runtime.ranks, paths, *origin);
  LoadedDatabase loaded{.origin = origin};
  if (options.join) {
    loaded = join::read_parts(runtime, paths, *origin);
    loaded.origin = origin;
  } else if (is_hdf5(paths.front())) {
    loaded.database = read_binary(runtime, paths, options);
  } else {
    const std::vector<text::TextFile> files = text::open_texts(runtime.ranks, paths, options);
    text::TextDatabase read =
        text::read_text(runtime, text::find_shape(runtime.ranks, files, options), options.fold_case);
    text::describe_reading(runtime, read, options.fold_case);
    loaded = {std::move(read.database), origin, std::move(read.ids), std::move(read.labels)};
    origin->text = std::move(read.origin);
  }
  origin->names = text::ItemNames(loaded.database.dictionary, options.fold_case);
  if (given.labels_path == no_labels) {
    loaded.labels.clear();
  } else if (!given.labels_path.empty()) {
    loaded.labels = text::read_label_file(runtime.ranks, given, origin->names);
  }
  return loaded;
}

std::vector<std::uint32_t> parts_to_keep(const LoadedDatabase& data) {
  const bool is_split = data.origin && !data.origin->parts.empty();
  return is_split && data.origin->joined_columns.names.empty() ? data.origin->parts_of(data.database.dictionary)
                                                               : std::vector<std::uint32_t>();
}

void check_release_format(Runtime& runtime, const std::string& path, const LoadedDatabase& data) {
  if (is_pattern(path)) return check_release_in_parts(runtime, path, data);
  const FileFormat format = output_format(path, data.origin.get());
  if (data.origin && !data.labels.empty()) check_outputs(runtime.ranks, {path}, files_read({}, data.origin->options));
  if (format == FileFormat::own_layout) {
    note_what_is_left_out(runtime.progress, path, data.origin->text->shape);
  }
  if (format != FileFormat::hdf5 && data.origin && !data.origin->parts.empty()) {
    runtime.progress.note(
        path + " will hold plain baskets without ids; -o 'out-{name}.csv' writes each part in its own shape");
  }
  // Removing the item before it could turn a name such as #1 into the start of a comment.
  const bool own_dat = format == FileFormat::own_layout && data.origin->text->shape.is_plain_dat();
  if (format == FileFormat::hdf5 || (format == FileFormat::own_layout && !own_dat)) return;
  text::check_baskets(runtime.ranks, path, data.database, own_dat ? ' ' : separator_of(format));
}

void write_database(Runtime& runtime, StagedFile& file, const Database& database) {
  const FileFormat format = output_format(file.path(), nullptr);
  if (format == FileFormat::hdf5) return write_hdf5(runtime.ranks, file, database);
  text::write_baskets(runtime, file, database, separator_of(format));
}

void write_release(Runtime& runtime, StagedFile& file, const Database& release, std::span<const Edit> edits,
                   const Origin& origin) {
  runtime.ranks.on_root([&] {
    for (const auto& input : origin.watched) input->require_unchanged();
  });
  for (std::size_t number = 0; number < file.parts().size(); ++number) {
    const Part& part = origin.parts[number];
    const join::ReleasedPart share = join::share_of_part(runtime.ranks, part, release, edits);
    write_release(runtime, *file.parts()[number], share.database, share.edits, *part.origin);
  }
  if (!file.parts().empty()) return;
  if (output_format(file.path(), &origin) != FileFormat::own_layout) return write_database(runtime, file, release);
  text::write_in_own_layout(runtime, file, *origin.text, origin.names, carried_columns(runtime.ranks, origin),
                            release.rows, edits);
}

}  // namespace ruleveil
