#include "io/release_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "io/hdf5.hpp"
#include "io/join/part_reader.hpp"
#include "io/part_paths.hpp"
#include "io/rereading.hpp"
#include "io/text/dat_parser.hpp"
#include "io/text/encoding.hpp"
#include "io/text/labelled_items.hpp"
#include "io/text/sample.hpp"

// A release is read as its options or its extension say, and otherwise as the data was. A misreading would find no
// sensitive rule, so one that shows is refused: no second reading is tried.
namespace ruleveil {
namespace {

constexpr std::string_view advice =
    "if it is written otherwise, give --release-layout, --release-separator or --release-encoding";

struct Reading {
  ReadOptions options;
  const text::Shape* like = nullptr;
};

Reading own_reading(const Origin& origin) { return {own_release_options(origin), &origin.text->shape}; }

// A table keeps the data's bins and roles, even as ARFF.
Reading reading_as(Layout layout, const Origin& origin) {
  const text::Shape* shape = origin.text ? &origin.text->shape : nullptr;
  Reading reading{{.limits = origin.options.limits}};
  if (shape != nullptr && shape->layout == layout && !shape->has_baskets()) return own_reading(origin);
  if (shape != nullptr && shape->is_table() && (layout == Layout::table || layout == Layout::arff))
    reading.like = shape;
  if (layout == Layout::basket || layout == Layout::dat)
    reading.options = plain_options(FileFormat::csv, origin.options.limits);
  if (layout == Layout::basket) reading.options.split = origin.options.split;
  reading.options.layout = layout;
  reading.options.separator.reset();
  reading.options.missing = origin.options.missing;
  return reading;
}

Reading choose_reading(const std::string& path, const Origin& origin) {
  const std::optional<FileFormat> format = format_of(path, &origin);
  if (origin.options.release.layout) return reading_as(*origin.options.release.layout, origin);
  if (format == FileFormat::own_layout) return own_reading(origin);
  if (const auto layout = text::layout_of_extension(path); layout && !format) return reading_as(*layout, origin);
  if (!format && origin.text) return own_reading(origin);
  return {plain_options(format.value_or(FileFormat::dat), origin.options.limits)};
}

// An item of the data, or the mark that a row may hold one.
bool is_known(const std::string& name, const text::ItemNames& names) {
  return names.find(name) || (name.starts_with('?') && names.find(name.substr(1)));
}

text::TextDatabase read_as(Runtime& runtime, text::ShapedText shaped, const Origin& origin) {
  return text::read_text(runtime, std::move(shaped), origin.options.fold_case, &origin.names);
}

// Methods that make their rows anew write plain baskets, even under the data's own extension. Such a file is certain:
// all its cells are the data's items, in the order of their names.
std::optional<Database> read_own_plain_baskets(Runtime& runtime, text::TextFile file, std::string_view head,
                                               FileFormat format, const Origin& origin) {
  text::Shape plain{.dialect = format == FileFormat::dat ? text::dat_dialect() : text::Dialect{separator_of(format)}};
  file.cell_encoding = plain.file.cell_encoding = text::utf8;
  try {
    const text::Sample sample = text::take_sample({head, file.name}, plain.dialect);
    for (const text::Record& row : sample) {
      for (const text::Cell& cell : row.cells) {
        const std::string name = text::name_in(cell, plain);
        if (!is_known(name, origin.names)) return std::nullopt;
        if (&cell != row.cells.data() && !name_precedes(text::name_in(*(&cell - 1), plain), name)) return std::nullopt;
      }
    }
    Database release =
        read_as(runtime, text::find_shape(runtime.ranks, {file}, plain_options(format, origin.options.limits)), origin)
            .database;
    const auto is_of_data = [&](const std::string& name) { return is_known(name, origin.names); };
    if (std::ranges::all_of(release.dictionary.names(), is_of_data)) return release;
  } catch (const Error& error) {
    if (error.status() != ExitStatus::bad_input) throw;
  }
  return std::nullopt;
}

// A header of several columns cannot be without a separator, so one that lacks the data's has another.
bool has_other_separator(std::string_view head, const text::Shape& shape) {
  const auto released = std::ranges::count_if(shape.columns, &text::Column::holds_values);
  return !shape.has_baskets() && shape.layout != Layout::arff && !shape.header.empty() && released > 1 &&
         head.find(shape.dialect.separator) == std::string_view::npos && shape.dialect.separator != ' ';
}

// Baskets that have lost their column of ids would lose an item each.
void require_other_columns(std::string_view head, const text::Shape& shape, const text::ItemNames& names) {
  if (!shape.has_baskets() || shape.columns.empty()) return;
  const text::Sample sample = text::take_sample({head, shape.file.name}, shape.dialect);
  const auto starts_with_item = [&](const text::Record& row) {
    return !is_whole_number(row.cells[0].text) && names.find(text::name_in(row.cells[0], shape));
  };
  if (shape.holds_items(0) || 2 * std::ranges::count_if(sample, starts_with_item) <= Count(sample.size())) return;
  throw input_error(fmt::format("{} has items in its first column, where the data has none", shape.file.name));
}

// Whether the name is several of the data's items run together, or one in brackets, quotes or another encoding.
bool is_garbled(const std::string& name, const std::string& encoding, const text::ItemNames& names) {
  std::vector<std::string> parts;
  const auto count_known = [&](const char* separators) {
    boost::algorithm::split(parts, name, boost::algorithm::is_any_of(separators));
    return std::size_t(std::ranges::count_if(parts, [&](const std::string& part) {
      return names.find(boost::algorithm::trim_copy_if(part, boost::algorithm::is_any_of(" []{}'\""))).has_value();
    }));
  };
  for (const char* separators : {",", ";", "|", "\t", " "}) {
    const std::size_t known = count_known(separators);
    if (known == parts.size() || (known > 1 && *separators != ' ')) return true;
  }
  const auto bytes = encoding == text::utf8 ? std::nullopt : text::Transcoder(text::utf8, encoding).convert(name);
  return bytes && names.find(text::decode_leniently(*bytes, text::utf8));
}

void require_known_names(const Dictionary& release, const text::TextFile& file, const text::ItemNames& names) {
  bool knows_any = release.size() == 0;
  for (const std::string& name : release.names()) {
    if (is_known(name, names)) {
      knows_any = true;
    } else if (is_garbled(name, file.cell_encoding, names)) {
      throw input_error(
          fmt::format("{} has the data's items in another notation, as in {}", file.name, text::shown(name)));
    }
  }
  if (!knows_any) throw input_error(file.name + " holds none of the data's items");
}

// Any text can be read as baskets. One-hot rows or order lines then show as a first row of foreign names, or as a
// foreign name in nearly every row.
void require_baskets(const Communicator& ranks, const Database& release, const std::string& file_name,
                     const text::ItemNames& names) {
  std::vector<bool> foreign;
  for (const std::string& name : release.dictionary.names()) foreign.push_back(!is_known(name, names));
  if (std::count(foreign.begin(), foreign.end(), true) == 0) return;
  const auto is_foreign = [&](Item item) { return bool(foreign[item]); };
  const Partition& rows = release.rows;
  Count odd_rows = 0;
  for (Count row = 0; row < rows.size(); ++row) odd_rows += Count(std::ranges::any_of(rows[row], is_foreign));
  const bool headed =
      rows.first_row == 0 && rows.size() > 0 && rows[0].size() > 1 && std::ranges::all_of(rows[0], is_foreign);
  if (!ranks.any(headed) && 10 * ranks.sum(odd_rows) < 9 * std::max<Count>(rows.total_rows - 1, 2)) return;
  throw input_error(file_name + " has a header, or in nearly every row a cell that is none of the data's items");
}

// Only order lines and baskets have found theirs already.
void find_ids(const text::Shape& data, text::Shape& release) {
  if (release.has_id()) return;
  for (const std::size_t column : data.id_columns) {
    release.id_columns.push_back(
        text::required_column(release.columns, data.columns[column].name, "--id", release.file.name));
  }
}

enum class Ids { unread, required };

text::TextDatabase read_text_release(Runtime& runtime, const std::string& path, const Origin& origin, Ids ids) {
  const ReleaseOptions& given = origin.options.release;
  Reading reading = choose_reading(path, origin);
  if (!given.encoding.empty()) reading.options.encoding = given.encoding;
  const text::TextFile file = text::open_text(runtime.ranks, path, reading.options);
  const std::string loaded = text::load_head(runtime.ranks, file, reading.options);
  const bool is_whole = file.begin + Count(loaded.size()) == file.end;
  const std::string_view head =
      std::string_view(loaded).substr(0, is_whole ? loaded.size() : loaded.find_last_of("\r\n"));
  const std::optional<FileFormat> plain = format_of(path, nullptr);
  if (ids == Ids::unread && reading.like != nullptr && plain && !given.layout && !given.separator &&
      !reading.like->is_plain_dat()) {
    if (auto release = read_own_plain_baskets(runtime, file, head, *plain, origin)) return {std::move(*release)};
  }
  if (given.separator || (reading.like != nullptr && has_other_separator(head, *reading.like)))
    reading.options.separator = given.separator;
  try {
    text::ShapedText shaped = text::find_shape(runtime.ranks, {file}, reading.options, reading.like);
    require_other_columns(head, shaped.shape, origin.names);
    const bool of_baskets = shaped.shape.has_baskets();
    if (ids == Ids::required) find_ids(origin.text->shape, shaped.shape);
    text::TextDatabase release = read_as(runtime, std::move(shaped), origin);
    require_known_names(release.database.dictionary, file, origin.names);
    if (of_baskets && !given.layout) require_baskets(runtime.ranks, release.database, file.name, origin.names);
    return release;
  } catch (const Error& error) {
    if (error.status() != ExitStatus::bad_input) throw;
    throw input_error(fmt::format("{}. The release was read as {}; {}", error.what(),
                                  text::layout_name(*reading.options.layout), advice));
  }
}

}  // namespace

ReadOptions own_release_options(const Origin& origin) {
  const text::Shape& shape = origin.text->shape;
  ReadOptions options = origin.options;
  options.layout = shape.layout;
  options.separator = shape.dialect.separator;
  options.skip_lines.reset();
  options.where.clear();
  options.label_column.clear();
  if (shape.lists.split != no_split && shape.is_table()) options.item_column = shape.columns[shape.item_column].name;
  return options;
}

text::TextDatabase read_release_with_ids(Runtime& runtime, const std::string& path, const Origin& origin) {
  if (format_of(path, nullptr) == FileFormat::hdf5) throw input_error(path + " is HDF5, which has no ids");
  return read_text_release(runtime, path, origin, Ids::required);
}

std::optional<LoadedDatabase> read_labelled_release(Runtime& runtime, const std::string& path, const Origin& origin) {
  const ReleaseOptions& given = origin.options.release;
  if (format_of(path, nullptr) == FileFormat::hdf5 || !can_read_twice(runtime.ranks, path)) return std::nullopt;
  Reading reading = choose_reading(path, origin);
  if (reading.like == nullptr) return std::nullopt;
  if (!given.encoding.empty()) reading.options.encoding = given.encoding;
  const text::TextFile file = text::open_text(runtime.ranks, path, reading.options);
  if (given.separator || has_other_separator(text::load_head(runtime.ranks, file, reading.options), *reading.like))
    reading.options.separator = given.separator;
  reading.options.label_column = origin.options.label_column;
  std::optional<text::ShapedText> shaped;
  try {
    shaped = text::find_shape(runtime.ranks, {file}, reading.options, reading.like);
  } catch (const Error& error) {
    // It has been read without the column, so that is what it lacks.
    if (error.status() != ExitStatus::bad_input) throw;
  }
  if (!shaped || shaped->shape.label_column == text::no_column) return std::nullopt;
  text::TextDatabase read = text::read_text(runtime, std::move(*shaped), false);
  read.database = {};
  return LoadedDatabase{text::read_labelled_items(runtime, read.origin), nullptr, std::move(read.ids)};
}

Database read_release(Runtime& runtime, const std::string& path, const Origin& origin) {
  if (is_pattern(path)) return join::read_released_parts(runtime, path, origin).database;
  // It would be read without the parts' bins and ids, and so under other names.
  if (!origin.parts.empty() && origin.options.release.layout == Layout::table) {
    throw input_error(path +
                      " is one table, but the data has parts; name their files by a pattern such as out-{name}.csv");
  }
  if (format_of(path, nullptr) != FileFormat::hdf5)
    return read_text_release(runtime, path, origin, Ids::unread).database;
  Database release = read_hdf5(runtime.ranks, path);
  if (origin.options.fold_case && !release.is_table()) text::fold_case(runtime.ranks, &origin.names, release);
  return release;
}

}  // namespace ruleveil
