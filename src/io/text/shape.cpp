#include "io/text/shape.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/text/dat_parser.hpp"
#include "io/text/encoding.hpp"
#include "io/text/list_cell.hpp"
#include "io/text/sample.hpp"

namespace ruleveil::text {
namespace {

constexpr Count head_bytes = 1 << 15;

std::optional<Layout> named_layout(const TextFile& file, const ReadOptions& options) {
  if (options.layout) return options.layout;
  if (const auto layout = layout_of_extension(file.name)) return layout;
  if (!options.id_column.empty() && !options.item_column.empty()) return Layout::order_lines;
  return std::nullopt;
}

bool has_line_that_starts(std::string_view text, std::string_view keyword) {
  for (std::size_t at = text.find('@'); at != nowhere; at = text.find('@', at + 1)) {
    const std::size_t before = at == 0 ? nowhere : text.find_last_not_of(" \t", at - 1);
    const bool starts_line = before == nowhere || text[before] == '\n' || text[before] == '\r';
    if (starts_line && folded(text.substr(at, keyword.size())) == keyword) return true;
  }
  return false;
}

// Old Macintosh files end a line with a carriage return alone.
void find_line_end(std::string_view text, Shape& shape) {
  const std::size_t first = text.find_first_of("\r\n");
  if (first == nowhere || text[first] == '\n') return;
  const std::size_t after = text.find_first_not_of('\r', first);
  const bool alone = after == nowhere || text[after] != '\n';
  shape.line_end = alone ? "\r" : "\r\n";
  shape.dialect.line_break = alone ? '\r' : '\n';
}

Head without_first_line(const Head& head, char line_break) {
  const std::size_t end = std::min(head.text.find(line_break), head.text.size());
  return {head.text.substr(std::min(end + 1, head.text.size())), head.file_name, head.first_line + 1};
}

// Excel's way of naming the separator.
std::optional<char> take_separator_line(Head& head, Shape& shape) {
  const std::string_view line = head.text.substr(0, head.text.find_first_of("\r\n"));
  const std::string_view bare = line.substr(line.starts_with('"') ? 1 : 0);
  if (bare.size() < 5 || folded(bare.substr(0, 4)) != "sep=") return std::nullopt;
  if (bare.find_first_not_of(std::string{bare[4], '"', ' '}, 4) != nowhere) return std::nullopt;
  shape.preamble = std::string(line) + shape.line_end;
  head = without_first_line(head, shape.dialect.line_break);
  return bare[4];
}

Dialect dialect_for(Layout layout, const Dialect& found) {
  Dialect dialect = layout == Layout::dat ? dat_dialect() : Dialect{};
  if (layout == Layout::arff) dialect = {.quoting = Quoting::arff, .comment_marks = "%"};
  if (layout == Layout::jsonl) dialect.quoting = Quoting::json;
  dialect.line_break = found.line_break;
  dialect.limits = found.limits;
  return dialect;
}

// A stream has no extension, so the two layouts that need no options are known by their text.
Layout find_layout(const Head& head, const ReadOptions& options, std::optional<char> separator, const Shape& shape) {
  if (const auto layout = named_layout(shape.file, options)) return *layout;
  if (shape.file.streamed && format_extension(shape.file.name).empty()) {
    if (has_line_that_starts(head.text, "@attribute")) return Layout::arff;
    if (holds_only(take_sample(head, dialect_for(Layout::dat, shape.dialect)), "0123456789 \t")) return Layout::dat;
  }
  throw layout_needed(head, shape.dialect, separator);
}

// Whether most lines are one list in brackets, which no separator may cut.
bool lines_are_lists(const Head& head, Dialect dialect, char split) {
  dialect.separator = '\n';
  dialect.quoting = Quoting::none;
  const Sample sample = take_sample(head, dialect);
  CellList list;
  const auto is_list = [&](const Record& line) {
    return parse_list(line.cells[0].text, split, list) && !list.open.empty();
  };
  return 2 * std::ranges::count_if(sample, is_list) > Count(sample.size());
}

void refuse_foreign_layouts(const Head& head, const ReadOptions& options, const Shape& shape) {
  const std::optional<Layout> layout = named_layout(shape.file, options);
  if (options.only_items || layout == Layout::jsonl || layout == Layout::arff) return;
  refuse_json(head, options);
  if (options.separator) return;
  refuse_spmf_variants(head, shape.dialect);
  refuse_orange(head, shape.dialect);
}

void refuse_unused_options(const ReadOptions& options, const Shape& shape) {
  const auto refuse = [&](bool given, bool applies, std::string_view option, std::string_view layouts) {
    if (!given || applies) return;
    throw input_error(fmt::format("{} is for --layout {}, but {} is read as {}", option, layouts, shape.file.name,
                                  layout_name(shape.layout)));
  };
  const bool columns = shape.layout != Layout::dat;
  const bool lines = shape.layout == Layout::order_lines;
  const bool table = shape.layout == Layout::table;
  const bool json = shape.layout == Layout::jsonl;
  const bool splits = options.split.value_or(no_split) != no_split;
  const std::string_view with_columns = "basket, table, onehot, long or jsonl";
  refuse(!options.columns.empty(), lines || table || shape.layout == Layout::onehot, "--columns",
         "table, onehot or long");
  refuse(!options.ignore.empty(), columns, "--ignore", with_columns);
  refuse(!options.carry.empty(), columns, "--carry", with_columns);
  refuse(!options.where.empty(), columns, "--where", with_columns);
  refuse(!options.id_column.empty(), columns, "--id", with_columns);
  refuse(!options.bins.empty(), shape.is_table(), "--bin", "table");
  refuse(!options.item_column.empty(), lines || json || (table && splits), "--item",
         "long, jsonl, or table with --split");
  refuse(!options.label_column.empty(), lines && !splits, "--label", "long without --split");
  refuse(splits, lines || table || shape.layout == Layout::basket, "--split", "basket, table or long");
  if (lines && (options.id_column.empty() || options.item_column.empty())) {
    throw input_error("--layout long needs --id COLUMN and --item COLUMN");
  }
}

void settle_missing(const ReadOptions& options, Shape& shape) {
  if (options.missing) shape.missing = *options.missing;
  if (shape.layout == Layout::arff) shape.missing.insert(shape.missing.begin(), "?");
  if (shape.layout == Layout::jsonl) shape.missing.insert(shape.missing.begin(), "null");
  if (!options.missing && shape.missing.empty() && shape.layout != Layout::dat) {
    shape.missing.assign(usual_missing.begin(), usual_missing.end());
  }
  std::erase(shape.missing, "");
  shape.quotes_protect = !options.missing && (shape.layout == Layout::basket || shape.layout == Layout::arff ||
                                              shape.layout == Layout::jsonl);
  shape.missing_is_given = options.missing.has_value();
  for (std::string& value : shape.missing)
    value = Transcoder(utf8, shape.file.cell_encoding).convert(value).value_or(value);
}

// Returns the rows at the top of the file.
Head read_top(std::string_view text, const ReadOptions& options, const Shape* original, Shape& shape) {
  shape.dialect.limits = options.limits;
  find_line_end(text, shape);
  Head head{text, shape.file.name};
  const bool whole_file = shape.file.begin + Count(text.size()) == shape.file.end;
  const std::size_t last_break = text.rfind(shape.dialect.line_break);
  if (!whole_file && last_break != nowhere) head.text = text.substr(0, last_break + 1);
  std::optional<char> separator = take_separator_line(head, shape);
  if (options.separator) separator = options.separator;
  for (; head.first_line <= options.skip_lines.value_or(0) && !head.text.empty(); ++shape.title_lines) {
    head = without_first_line(head, shape.dialect.line_break);
  }
  refuse_foreign_layouts(head, options, shape);
  shape.layout = find_layout(head, options, separator, shape);
  shape.dialect = dialect_for(shape.layout, shape.dialect);
  refuse_unused_options(options, shape);
  settle_missing(options, shape);
  shape.lists.split = shape.layout == Layout::jsonl ? ',' : options.split.value_or(no_split);
  if (shape.layout == Layout::jsonl) return read_json_top(head, options, shape);
  if (shape.layout == Layout::arff) {
    shape.dialect.separator = separator.value_or(',');
    return read_arff_header(head, shape);
  }
  const bool may_be_lists = shape.layout == Layout::basket && shape.lists.split != no_split;
  if (may_be_lists && (separator == '\n' || lines_are_lists(head, shape.dialect, shape.lists.split))) {
    shape.dialect.separator = '\n';
    shape.dialect.quoting = Quoting::none;
  } else if (shape.layout != Layout::dat || separator) {
    find_separator(head, shape.layout, separator, shape.dialect, shape.lists.split);
  } else {
    refuse_disguised_csv(head, shape.dialect);
  }
  return (shape.has_baskets() ? read_basket_top : read_header)(head, options, original, shape);
}

void require_alike(const Shape& first, const Shape& later) {
  const auto differ = [&](std::string_view what) {
    return input_error(fmt::format("{} and {} differ in {}, so they cannot be read as one database", first.file.name,
                                   later.file.name, what));
  };
  if (first.layout != later.layout) throw differ("layout");
  if (first.file.cell_encoding != later.file.cell_encoding) throw differ("encoding");
  if (first.dialect.line_break != later.dialect.line_break) throw differ("their line ends");
  if (first.dialect.separator != later.dialect.separator) throw differ("their separator");
  const auto alike = [](const Column& one, const Column& other) {
    return folded(one.name) == folded(other.name) && one.omitted == other.omitted;
  };
  // The fields of JSON are found by name, and baskets may have any width.
  const auto [one, other] = std::ranges::mismatch(first.columns, later.columns, alike);
  const int ended = int(one == first.columns.end()) + int(other == later.columns.end());
  const bool unordered =
      first.layout == Layout::jsonl || (first.has_baskets() && (first.header.empty() || later.header.empty()));
  if (!unordered && ended < (first.has_baskets() ? 1 : 2)) {
    throw differ("their columns");
  }
}

}  // namespace

bool Shape::is_missing(const Cell& cell) const {
  if (cell.text.empty()) return true;
  return !(cell.quoted && quotes_protect) && std::find(missing.begin(), missing.end(), cell.text) != missing.end();
}

std::string_view layout_name(Layout layout) {
  constexpr std::array<std::string_view, 7> names{"dat", "basket", "table", "onehot", "long", "arff", "jsonl"};
  return names[std::size_t(layout)];
}

std::string load_head(const Communicator& ranks, const TextFile& file, const ReadOptions& options) {
  for (Count bytes = head_bytes;; bytes *= 4) {
    std::string head = read_head(ranks, file, file.begin, bytes);
    if (Count(head.size()) < bytes || bytes > 4 * options.limits.line_bytes) return head;
    const std::size_t last_label = head.starts_with('@') ? head.rfind(label_mark) : nowhere;
    const std::string_view rows = std::string_view(head).substr(last_label == nowhere ? 0 : last_label);
    const Count lines = std::max(std::ranges::count(rows, '\n'), std::ranges::count(rows, '\r'));
    const bool in_arff_header = has_line_that_starts(head, "@attribute") && !has_line_that_starts(head, "@data");
    if (!in_arff_header && lines - options.skip_lines.value_or(0) >= (bytes < (1 << 20) ? 100 : 8)) return head;
  }
}

std::optional<Layout> layout_of_extension(const std::string& path) {
  const std::string extension = format_extension(path);
  if (extension == ".jsonl" || extension == ".ndjson") return Layout::jsonl;
  if (extension == ".arff") return Layout::arff;
  return extension == ".dat" ? std::optional(Layout::dat) : std::nullopt;
}

ShapedText find_shape(const Communicator& ranks, const std::vector<TextFile>& files, const ReadOptions& options,
                      const Shape* original) {
  ShapedText shaped;
  for (const TextFile& file : files) {
    const std::string text = load_head(ranks, file, options);
    const Count tail_begin = std::max(file.begin, file.end - head_bytes);
    const std::string tail = read_head(ranks, file, tail_begin, head_bytes);
    ranks.agree([&] {
      Shape shape;
      shape.file = file;
      Head rows = read_top(text, options, original, shape);
      shaped.bodies.push_back({file, file.begin + (rows.text.data() - text.data()), rows.first_line});
      if (const auto totals = original == nullptr ? find_totals(tail, rows, shape) : std::nullopt) {
        Body& body = shaped.bodies.back();
        body.file.end = std::max(body.begin, tail_begin + Count(*totals));
        rows.text = rows.text.substr(0, body.file.end - body.begin);
        shape.rows_of_totals = 1;
      }
      if (shaped.bodies.size() > 1) {
        require_alike(shaped.shape, shape);
        shaped.shape.title_lines += shape.title_lines;
        shaped.shape.rows_of_totals += shape.rows_of_totals;
        return;
      }
      assign_roles(options, original, shape);
      learn_habits(rows, options, original, shape);
      if (original != nullptr) shape.blank_is_false = original->blank_is_false;
      shaped.shape = std::move(shape);
    });
  }
  return shaped;
}

}  // namespace ruleveil::text
