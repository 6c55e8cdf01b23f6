#include "cli/data_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>

#include "cli/values.hpp"
#include "io/part_paths.hpp"

namespace ruleveil::cli {
namespace {

Take layout_into(std::optional<Layout>& target) {
  return choice_into<Layout>(target, {{"basket", Layout::basket},
                                      {"table", Layout::table},
                                      {"onehot", Layout::onehot},
                                      {"long", Layout::order_lines},
                                      {"dat", Layout::dat},
                                      {"arff", Layout::arff},
                                      {"jsonl", Layout::jsonl}});
}

char parse_separator(const std::string& value, const std::string& option) {
  for (const auto& choice :
       {Choice<char>{"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}, {"comma", ','}, {"semicolon", ';'}}) {
    if (choice.word == value) return choice.value;
  }
  if (value.size() == 1 && value != "\"" && value != "\n" && value != "\r") return value.front();
  throw input_error(fmt::format("{} takes one character, or tab, space, comma or semicolon; not {}", option, value));
}

Take separator_into(std::optional<char>& target) {
  return [&target](const auto& value, const auto& option) { target = parse_separator(value, option); };
}

std::optional<double> finite_number(std::string_view text) {
  double number = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
  if (read.ec != std::errc{} || read.ptr != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

BinRequest parse_bin(const std::string& value, const std::string& option) {
  const auto refusal = [&] {
    return input_error("--bin takes rising cuts, as in age=25,45,65, or a count, as in age=quantiles:4; not " + value);
  };
  const auto equals = value.rfind('=');
  if (equals == std::string::npos || equals == 0) throw refusal();
  BinRequest request{value.substr(0, equals)};
  const std::string method = value.substr(equals + 1);
  if (const std::string_view quantiles = "quantiles:"; method.starts_with(quantiles)) {
    request.quantiles = parse_count(method.substr(quantiles.size()), option + " quantiles", 2, 1000);
    return request;
  }
  std::vector<std::string> cuts;
  list_into(cuts)(method, option);
  for (const std::string& text : cuts) {
    const std::optional<double> cut = finite_number(text);
    if (!cut || (!request.cuts.empty() && *cut <= request.cuts.back())) throw refusal();
    request.cuts.push_back(*cut);
  }
  return request;
}

// `income=>50K` and `age<30=yes` are no comparisons.
std::optional<RowCondition> parse_comparison(const std::string& value) {
  const auto sign = value.find_first_of("<>=");
  if (sign == std::string::npos || sign == 0 || value[sign] == '=') return std::nullopt;
  const bool or_equal = value[sign + 1] == '=';
  const auto bound = finite_number(boost::algorithm::trim_copy(value.substr(sign + (or_equal ? 2 : 1))));
  if (!bound && !or_equal && value.find('=') != std::string::npos) return std::nullopt;
  if (!bound) throw input_error("--where compares with a number, such as 10 or 0.5; not " + value);
  const Relation upward = or_equal ? Relation::at_least : Relation::above;
  const Relation downward = or_equal ? Relation::at_most : Relation::below;
  return RowCondition{
      .column = value.substr(0, sign), .relation = value[sign] == '>' ? upward : downward, .bound = *bound};
}

RowCondition parse_condition(const std::string& value) {
  if (auto comparison = parse_comparison(value)) return std::move(*comparison);
  const auto equals = value.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw input_error(
        "--where takes COLUMN=VALUE or COLUMN!=VALUE, where VALUE may end in *, or a comparison such as 'COLUMN>0'; "
        "not " +
        value);
  }
  RowCondition condition{value.substr(0, equals), value.substr(equals + 1)};
  condition.negated = condition.column.ends_with('!');
  if (condition.negated) condition.column.pop_back();
  condition.prefix = condition.value.ends_with('*');
  if (condition.prefix) condition.value.pop_back();
  return condition;
}

Option header_flag(std::string name, std::string help, std::optional<bool>& target, bool header) {
  const auto take = [&target, header](const std::string&, const std::string&) {
    if (target == !header) throw input_error("give --header or --no-header, not both");
    target = header;
  };
  return {std::move(name), "", std::move(help), take, Values::none};
}

std::vector<Option> text_options(ReadOptions& options) {
  const auto split = [&options](const auto& value, const auto& option) {
    options.split = value == "none" ? no_split : parse_separator(value, option);
  };
  const auto missing = [&options](const auto& value, const auto& option) {
    list_into(options.missing ? *options.missing : options.missing.emplace())(value, option);
  };
  return {
      {"--layout", "NAME", "basket, table, onehot or long; dat, arff or jsonl under another extension",
       layout_into(options.layout)},
      {"--separator", "C", "Between cells: a character, tab or space (default: found in the file)",
       separator_into(options.separator)},
      {"--split", "C", "Between the names of a list in a cell, as in tea|jam; none if cells are names", split},
      {"--encoding", "NAME", "Such as windows-1252 (default: the byte-order mark's, else UTF-8)",
       text_into(options.encoding)},
      header_flag("--header", "The first row names the columns", options.header, true),
      header_flag("--no-header", "The first row is data", options.header, false),
      {"--skip-lines", "N", "Lines of title to pass over (default: found in the file)",
       count_into(options.skip_lines, 0)},
      repeatable({"--missing", "A,B",
                  "Cells that are no item, besides blank ones (default: ?, NA, NaN, NULL and the like)", missing}),
      flag("--fold-case", "Join names that differ only in letter case", options.fold_case),
      {"--max-line-length", "BYTES", fmt::format("Stop at a longer line (default {})", options.limits.line_bytes),
       [&options](const auto& value, const auto& option) {
         options.limits.line_bytes = parse_count(value, option, 1, Count(1) << 40);
       }},
      {"--max-name-length", "BYTES", fmt::format("Stop at a longer item name (default {})", options.limits.name_bytes),
       count_into(options.limits.name_bytes)}};
}

std::vector<Option> column_options(ReadOptions& options) {
  const auto bin = [&options](const auto& value, const auto& option) {
    options.bins.push_back(parse_bin(value, option));
  };
  const auto id = [&options](const std::string& value, const auto&) {
    options.id_column += (options.id_column.empty() ? "" : ",") + value;
  };
  const auto where = [&options](const auto& value, const auto&) { options.where.push_back(parse_condition(value)); };
  return {
      repeatable(
          {"--columns", "A,B", "Names of a headerless file's columns (default V1, V2...)", list_into(options.columns)}),
      repeatable({"--ignore", "A,B", "Columns to leave out, of the release too", list_into(options.ignore)}),
      repeatable({"--carry", "A,B", "Columns not to mine, but to keep in the release", list_into(options.carry)}),
      repeatable({"--bin", "COLUMN=CUTS", "Bin numbers: age=25,45,65 (closed on the right) or age=quantiles:4", bin}),
      {"--decimal", "MARK", "point or comma, in numbers that are binned or compared",
       choice_into<char>(options.decimal_mark, {{"point", '.'}, {"comma", ','}})},
      repeatable({"--id", "A,B", "The columns that together name a line's transaction", id}),
      flag("--join", "The files are parts of the same transactions, matched by --id", options.join),
      {"--item", "COLUMN", "The column that names a line's item, or holds its list", text_into(options.item_column)},
      {"--label", "COLUMN", "The column that describes an item: of order lines, or of --labels",
       text_into(options.label_column)},
      {"--labels", "FILE", "A table of items and their descriptions; none to do without labels",
       text_into(options.labels_path)},
      repeatable({"--where", "COLUMN=VALUE", "Read only these rows; also != and a last *, or >, >=, <, <= and a number",
                  where})};
}

}  // namespace

Option data_argument(std::vector<std::string>& paths) {
  return required(repeatable(
      {"DATA", "FILE", "The database: one file, several of one layout, or its parts with --join; - is standard input",
       texts_into(paths)}));
}

std::vector<Option> reading_options(ReadOptions& options) {
  std::vector<Option> all = grouped("Reading text", text_options(options));
  for (Option& option : grouped("Columns", column_options(options))) all.push_back(std::move(option));
  return all;
}

void divide_parts_and_releases(std::vector<std::string>& data, std::vector<std::string>& releases) {
  std::vector<std::string> files = data;
  files.insert(files.end(), releases.begin(), releases.end());
  const auto middle = files.begin() + std::ssize(files) / 2;
  const auto first_pattern = std::ranges::find_if(files, is_pattern);
  const bool may_be_listed = first_pattern == files.end() && files.size() % 2 == 0 && files.size() > 2;
  if (const auto pattern = may_be_listed ? pattern_of({middle, files.end()}, {files.begin(), middle}) : std::nullopt) {
    data.assign(files.begin(), middle);
    releases = {*pattern};
  } else if (data.size() == 1 && first_pattern != files.begin()) {
    const auto first_release = std::min(first_pattern, files.end() - 1);
    data.assign(files.begin(), first_release);
    releases.assign(first_release, files.end());
  }
}

std::vector<Option> release_options(ReleaseOptions& options) {
  return grouped("A release that is written otherwise than the data",
                 {{"--release-layout", "NAME", "As --layout", layout_into(options.layout)},
                  {"--release-separator", "C", "As --separator", separator_into(options.separator)},
                  {"--release-encoding", "NAME", "As --encoding", text_into(options.encoding)}});
}

}  // namespace ruleveil::cli
