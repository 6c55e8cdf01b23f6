#include "io/join/part_options.hpp"

#include <fmt/core.h>

#include "io/text/shape.hpp"

namespace ruleveil::join {
namespace {

// A file that is shaped as a release gives its columns, and is not asked for those that the options name.
text::Shape outline_of(const Communicator& ranks, const text::TextFile& file, ReadOptions options) {
  if (options.layout == Layout::table) {
    options.item_column.clear();
    options.split.reset();
  }
  const text::Shape any_original{.header = "?"};
  return text::find_shape(ranks, {file}, options, &any_original).shape;
}

// The columns of baskets cannot be told from their items.
bool have_own_headers(const ReadOptions& options) {
  return options.layout != Layout::basket && options.columns.empty() && options.header != false;
}

bool has_column(const text::Shape& outline, const std::string& name) {
  return text::column_named(outline.columns, name) != text::no_column;
}

void check_names(const std::vector<text::Shape>& outlines, const ReadOptions& options) {
  const auto require_in_one = [&](const std::string& name, const std::string& option) {
    std::vector<text::Column> columns;
    for (const text::Shape& outline : outlines) {
      if (has_column(outline, name)) return;
      columns.insert(columns.end(), outline.columns.begin(), outline.columns.end());
    }
    text::required_column(columns, name, option, "the data");
  };
  const auto require_in_all = [&](const std::string& name, const std::string& option) {
    require_in_one(name, option);
    for (const text::Shape& outline : outlines) {
      if (has_column(outline, name)) continue;
      throw input_error(fmt::format("with --join, {} needs a column that every part has, but {} lacks {}", option,
                                    outline.file.name, text::shown(name)));
    }
  };
  for (const std::string& name : options.ignore) require_in_one(name, "--ignore");
  for (const std::string& name : options.carry) require_in_one(name, "--carry");
  for (const BinRequest& bin : options.bins) require_in_one(bin.column, "--bin");
  if (!options.item_column.empty()) require_in_one(options.item_column, "--item");
  // The other parts would release the rest of the rows that it leaves out.
  for (const RowCondition& condition : options.where) require_in_all(condition.column, "--where");
  if (!options.label_column.empty()) require_in_all(options.label_column, "--label");
}

ReadOptions options_for(const text::Shape& outline, ReadOptions options) {
  const auto lacks = [&](const std::string& name) { return !has_column(outline, name); };
  std::erase_if(options.ignore, lacks);
  std::erase_if(options.carry, lacks);
  std::erase_if(options.bins, [&](const BinRequest& bin) { return lacks(bin.column); });
  if (outline.layout == Layout::table && !options.item_column.empty() && lacks(options.item_column)) {
    options.item_column.clear();
    options.split.reset();
  }
  return options;
}

}  // namespace

std::vector<ReadOptions> options_of_parts(const Communicator& ranks, const std::vector<text::TextFile>& files,
                                          const ReadOptions& options) {
  if (!have_own_headers(options)) return std::vector(files.size(), options);
  std::vector<text::Shape> outlines;
  outlines.reserve(files.size());
  for (const text::TextFile& file : files) outlines.push_back(outline_of(ranks, file, options));
  check_names(outlines, options);
  std::vector<ReadOptions> all;
  all.reserve(files.size());
  for (const text::Shape& outline : outlines) all.push_back(options_for(outline, options));
  return all;
}

}  // namespace ruleveil::join
