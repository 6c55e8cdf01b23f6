#include <fmt/core.h>

#include <algorithm>

#include "io/hdf5.hpp"
#include "io/origin.hpp"
#include "io/text/encoding.hpp"

// A release in text may be in the origin's own layout, in that layout as another tool saves it, or plain baskets. A
// misreading would find no sensitive rule, so each reading is judged by how many of its names the origin knows.
namespace ruleveil {
namespace {

struct Reading {
  ReadOptions options;
  const text::Shape* like = nullptr;
  bool as_utf8 = false;
  double least_known = 0;  // the share of names that it must exceed
};

Reading plain_reading(FileFormat format, const Origin& origin) {
  ReadOptions options{.layout = format == FileFormat::dat ? Layout::dat : Layout::basket,
                      .separator = separator_of(format),
                      .header = false,
                      .skip_lines = 0,
                      .limits = origin.options.limits};
  options.missing.emplace();
  // Cells of a table or of order lines can be names too, so a few known ones prove nothing.
  const bool of_baskets = !origin.text || origin.text->shape.has_baskets();
  const bool only_choice = !origin.text || (format == FileFormat::dat && origin.extension != ".dat");
  return {options, nullptr, true, of_baskets || only_choice ? 0 : 0.9};
}

// --where is not applied, since the recipient sees every row.
Reading own_reading(const Origin& origin) {
  const text::Shape& shape = origin.text->shape;
  Reading reading{origin.options, &shape};
  reading.options.layout = shape.layout;
  reading.options.separator = shape.dialect.separator;
  reading.options.skip_lines.reset();
  reading.options.where.clear();
  reading.options.label_column.clear();
  if (shape.id_column != text::no_column) reading.options.id_column = shape.columns[shape.id_column].name;
  return reading;
}

std::vector<Reading> readings_of(const std::string& path, const Origin& origin) {
  std::vector<Reading> readings;
  const std::optional<FileFormat> plain = format_of(path, nullptr);
  if (origin.text && (format_of(path, &origin) == FileFormat::own_layout || !plain)) {
    readings.assign(2, own_reading(origin));
    readings.back().options.separator.reset();
    readings.back().as_utf8 = true;
    readings.back().least_known = 0.5;
  }
  readings.push_back(plain_reading(plain.value_or(FileFormat::dat), origin));
  readings.push_back(plain_reading(FileFormat::csv, origin));
  readings.back().options.separator.reset();
  readings.back().options.missing.reset();
  readings.back().least_known = std::max(0.5, readings.back().least_known);
  return readings;
}

double known_share(const Dictionary& dictionary, const text::ItemNames& original) {
  const auto& names = dictionary.names();
  const auto known =
      std::count_if(names.begin(), names.end(), [&](const std::string& name) { return original.find(name); });
  return names.empty() ? 1 : double(known) / double(names.size());
}

}  // namespace

Database read_release(Runtime& runtime, const std::string& path, const Origin& origin) {
  const bool fold = origin.options.fold_case;
  if (format_of(path, nullptr) == FileFormat::hdf5) {
    Database release = read_hdf5(runtime.ranks, path);
    if (fold && !release.is_table()) text::fold_case(runtime.ranks, &origin.names, release);
    return release;
  }
  const bool in_own_encoding = format_of(path, &origin).value_or(FileFormat::own_layout) == FileFormat::own_layout;
  const text::TextFile file = text::open_text(
      runtime.ranks, path, in_own_encoding ? origin.options : ReadOptions{.limits = origin.options.limits});
  std::optional<Database> best;
  double best_share = 0;
  std::optional<Error> first_error;
  const std::vector<Reading> readings = readings_of(path, origin);
  for (const Reading& reading : readings) {
    text::TextFile opened = file;
    if (reading.as_utf8) opened.cell_encoding = text::utf8;
    try {
      text::ShapedText shaped = text::find_shape(runtime.ranks, {opened}, reading.options, reading.like);
      Database release = text::read_text(runtime, std::move(shaped), fold, &origin.names).database;
      const double share = known_share(release.dictionary, origin.names);
      if (share == 1) return release;
      if (share <= std::max(best_share, reading.least_known)) continue;
      best = std::move(release);
      best_share = share;
    } catch (const Error& error) {
      if (error.status() != ExitStatus::bad_input) throw;
      if (&reading == &readings.front()) first_error = error;
    }
  }
  // After a fault in the likeliest reading, only one that knows most names is taken instead.
  if (best && (!first_error || best_share > 0.5)) return std::move(*best);
  throw first_error.value_or(input_error(file.name +
                                         " holds none of the data's items, so it is no release of that data "
                                         "or is not in its layout"));
}

}  // namespace ruleveil
