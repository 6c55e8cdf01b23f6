#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/text/dat_parser.hpp"
#include "io/text/json_lines.hpp"
#include "io/text/sample.hpp"

// Text that would be read without a fault, but as something else than it is.
namespace ruleveil::text {
namespace {

bool holds_only(std::string_view text, std::string_view bytes) { return text.find_first_not_of(bytes) == nowhere; }

// `1 -1 2 3 -1 -2`, perhaps with a utility after it.
bool is_sequence(const Record& line) {
  const auto end = std::find_if(line.cells.rbegin(), line.cells.rend(),
                                [](const Cell& cell) { return cell.text.find(':') == nowhere; });
  return end != line.cells.rend() && end->text == "-2" && std::ranges::count(line.cells, "-1", &Cell::text) > 0;
}

// `1 2:9:4 5`, with as many utilities as items.
bool has_utilities(const Record& line) {
  const auto joint =
      std::ranges::find_if(line.cells, [](const Cell& cell) { return std::ranges::count(cell.text, ':') >= 2; });
  return holds_only(line.raw, "0123456789 \t:.-") && 2 * (joint - line.cells.begin()) + 1 == Count(line.cells.size());
}

// `1(0.5) 2(0.4)`
bool has_probabilities(const Record& line) {
  return holds_only(line.raw, "0123456789 \t().") &&
         std::ranges::all_of(line.cells, [](const Cell& cell) { return cell.text.ends_with(')'); });
}

bool is_among(const Cell& cell, const std::set<std::string_view>& words) { return words.contains(cell.text); }

}  // namespace

bool holds_only(const Sample& sample, std::string_view bytes) {
  return !sample.empty() &&
         std::ranges::all_of(sample, [&](const Record& line) { return holds_only(line.raw, bytes); });
}

void refuse_json(const Head& head, const ReadOptions& options) {
  const std::string_view text = head.text.substr(std::min(head.text.find_first_not_of(" \t\r\n"), head.text.size()));
  if (!text.starts_with('[') && !text.starts_with('{')) return;
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  const std::string_view inside = text.substr(std::min(text.find_first_not_of(" \t\r\n", 1), text.size()));
  const bool nested = text[0] == '[' && (inside.starts_with('[') || inside.starts_with('{'));
  const bool keyed =
      text[0] == '{' && inside.starts_with('"') && inside.substr(inside.find('"', 1) + 1).starts_with(':');
  if (is_json(line) && !nested) {
    if (!keyed && options.layout == Layout::basket && options.split == ',') return;
    throw input_error(fmt::format("{} holds JSON Lines; give --layout jsonl", head.file_name));
  }
  if (!nested && !keyed && !holds_only(line.substr(1), " \t")) return;
  throw input_error(
      fmt::format("{} is one JSON document; write JSON Lines, with one list or object on each line, as in jq -c '.[]' "
                  "FILE > a.jsonl",
                  head.file_name));
}

void refuse_spmf_variants(const Head& head, Dialect dialect) {
  dialect = {dat_dialect().separator,     false,         dialect.line_break, Quoting::none,
             dat_dialect().comment_marks, dialect.limits};
  const Sample sample = take_sample(head, dialect);
  if (std::ranges::none_of(sample, [](const Record& line) { return line.cells.size() > 1; })) return;
  const auto refuse = [&](bool (*is_such)(const Record&), std::string_view kind, std::string_view advice) {
    if (!std::ranges::all_of(sample, is_such)) return;
    throw input_error(
        fmt::format("{} is an SPMF file of {}, not of plain transactions; {}, or give --separator space if "
                    "each word is an item",
                    head.file_name, kind, advice));
  };
  refuse(is_sequence, "sequences", "take out the words -1 and -2");
  refuse(has_utilities, "utilities", "cut each line at its first colon");
  refuse(has_probabilities, "uncertain items", "take out the probabilities");
}

// Numbers with commas between them would otherwise be read as one long name a line.
void refuse_disguised_csv(const Head& head, const Dialect& dialect) {
  const Sample sample = take_sample(head, dialect);
  const auto is_listed = [](const Record& record) { return record.raw.find_first_of(",;|") != nowhere; };
  if (holds_only(sample, "0123456789 \t,;|\"") && std::any_of(sample.begin(), sample.end(), is_listed)) {
    throw input_error(
        fmt::format("{} has punctuation between its numbers, where .dat has spaces; give --layout basket, "
                    "or --separator space if it is part of the names",
                    head.file_name));
  }
}

// Under the names, Orange has a row of types, which may list a column's values, and a row of roles.
void refuse_orange(const Head& head, Dialect dialect) {
  dialect.separator = '\t';
  dialect.quoting = Quoting::none;
  std::array<Record, 3> rows;
  RecordCursor cursor(head.text, dialect, head.file_name, head.first_line);
  if (!std::ranges::all_of(rows, [&](Record& row) { return cursor.next(row); })) return;
  const std::set<std::string_view> types{"d", "c", "s", "t", "discrete", "continuous", "string", "time", "basket"};
  const std::set<std::string_view> roles{"", "class", "meta", "ignore", "weight", "c", "m", "i", "w"};
  const auto is_type = [&](const Cell& cell) { return is_among(cell, types) || cell.text.find(' ') != nowhere; };
  const auto is_role = [&](const Cell& cell) { return is_among(cell, roles) || cell.text.find('=') != nowhere; };
  if (rows[1].cells.size() < 2 || rows[1].cells.size() != rows[0].cells.size()) return;
  if (!std::ranges::all_of(rows[1].cells, is_type) || !std::ranges::all_of(rows[2].cells, is_role)) return;
  const bool plainly = std::ranges::any_of(rows[1].cells, [&](const Cell& cell) { return is_among(cell, types); }) &&
                       rows[2].filled() < rows[1].cells.size();
  if (!plainly && format_extension(std::string(head.file_name)) != ".tab") return;
  throw input_error(
      fmt::format("{} is in Orange's format; delete its rows of types and roles, lines {} and {}, or give "
                  "--separator tab if they are data",
                  head.file_name, rows[1].line, rows[2].line));
}

}  // namespace ruleveil::text
