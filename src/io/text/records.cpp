#include "io/text/records.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/text/encoding.hpp"
#include "io/text/json_lines.hpp"
#include "io/text/text_file.hpp"

namespace ruleveil::text {
namespace {

char escaped_letter(char letter) {
  switch (letter) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    default: return letter;
  }
}

}  // namespace

std::size_t Record::filled() const {
  return std::count_if(cells.begin(), cells.end(), [](const Cell& cell) { return !cell.text.empty(); });
}

std::string_view value_of(const Cell& cell, const Dialect& dialect, std::string& scratch) {
  if (!cell.escaped) return cell.text;
  if (dialect.quoting == Quoting::json) return scratch = unescaped(cell.text);
  const char escape = dialect.quoting == Quoting::doubled ? '"' : '\\';
  scratch.clear();
  for (std::size_t place = 0; place < cell.text.size(); ++place) {
    const bool escapes = cell.text[place] == escape && place + 1 < cell.text.size();
    scratch += escapes ? escaped_letter(cell.text[++place]) : cell.text[place];
  }
  return scratch;
}

bool needs_quotes(std::string_view value, const Dialect& dialect) {
  const std::array breaks{dialect.separator, dialect.separator == ' ' ? '\t' : '\n', '\r', '\n'};
  return dialect.quoting == Quoting::doubled &&
         (value.starts_with('"') || value.find_first_of(std::string_view(breaks.data(), breaks.size())) != nowhere);
}

std::string padded_like(const Cell& cell, std::string_view text) {
  const std::size_t first = cell.raw.find_first_not_of(" \t");
  if (first == nowhere) return std::string(text);
  return fmt::format("{}{}{}", cell.raw.substr(0, first), text, cell.raw.substr(cell.raw.find_last_not_of(" \t") + 1));
}

void RecordCursor::find_line_end(std::size_t from) {
  line_end_ = std::min(text_.find(dialect_.line_break, from), text_.size());
  next_line_ = std::min(line_end_ + 1, text_.size());
  // DOS ended a file with the byte 1A.
  while (line_end_ > from && (text_[line_end_ - 1] == '\r' || text_[line_end_ - 1] == '\x1a')) --line_end_;
  line_break_ = line_end_;
  if (Count(line_end_ - offset_) > dialect_.limits.line_bytes) {
    throw long_line_error(place_of(file_name_, line_), dialect_.limits);
  }
}

std::size_t RecordCursor::find_closing_quote(std::size_t opening, Cell& cell) const {
  if (dialect_.quoting == Quoting::doubled) {
    for (auto place = text_.find('"', opening + 1); place != nowhere; place = text_.find('"', place + 2)) {
      if (place + 1 == text_.size() || text_[place + 1] != '"') return place;
      cell.escaped = true;
    }
  } else {
    for (auto place = opening + 1; place < line_end_; ++place) {
      if (text_[place] == text_[opening]) return place;
      if (text_[place] != '\\') continue;
      cell.escaped = true;
      ++place;
    }
  }
  throw input_error(place_of(file_name_, line_) + ": a quote opens and never closes; close it or take it out");
}

std::size_t RecordCursor::find_separator(std::size_t from) const {
  const char other = dialect_.separator == ' ' ? '\t' : dialect_.separator;
  while (from < line_end_ && text_[from] != dialect_.separator && text_[from] != other) ++from;
  return from;
}

std::size_t RecordCursor::skip_blanks(std::size_t from) const {
  while (from < line_end_ && dialect_.is_blank(text_[from])) ++from;
  return from;
}

// Returns where the cell ends.
std::size_t RecordCursor::read_cell(std::size_t begin, Cell& cell) {
  const std::size_t first = skip_blanks(begin);
  const bool opens = first < line_end_ && text_[first] == '"' && dialect_.quoting == Quoting::doubled;
  const std::size_t closing = opens ? find_closing_quote(first, cell) : first;
  const Count opening_line = line_;
  if (closing > line_end_) {
    line_ += std::count(text_.begin() + Count(first), text_.begin() + Count(closing), dialect_.line_break);
    find_line_end(closing);
  }
  const std::size_t end = find_separator(closing);
  std::size_t last = end;
  while (last > first && dialect_.is_blank(text_[last - 1])) --last;
  cell.quoted = opens && last == closing + 1;
  if (!cell.quoted && line_ != opening_line) {
    throw input_error(
        place_of(file_name_, opening_line) +
        ": a quote opens and never closes, except in the middle of a later cell; close it or take it out");
  }
  cell.escaped = cell.escaped && cell.quoted;
  cell.raw = text_.substr(begin, end - begin);
  cell.text = cell.quoted ? text_.substr(first + 1, closing - first - 1) : text_.substr(first, last - first);
  while (cell.text.starts_with(' ')) cell.text.remove_prefix(1);
  while (cell.text.ends_with(' ')) cell.text.remove_suffix(1);
  return end;
}

void RecordCursor::read_cells(Record& record) {
  std::size_t place = skip_blanks(offset_);
  if (dialect_.quoting == Quoting::arff || dialect_.quoting == Quoting::arff_header) return read_arff_cells(record);
  if (dialect_.quoting == Quoting::json) {
    const std::string_view line = text_.substr(place, line_end_ - place);
    if (line.empty()) return;
    if (is_json(line)) return cut_json(line, record);
    throw input_error(place_of(file_name_, line_) +
                      ": this is not valid JSON in UTF-8; write one whole list or object on each line");
  }
  if (dialect_.separator == ' ') {
    while (place < line_end_) place = skip_blanks(read_cell(place, record.cells.emplace_back()));
    return;
  }
  for (place = offset_; (place = read_cell(place, record.cells.emplace_back())) < line_end_;) {
    ++place;
    if (dialect_.spaced && place < line_end_ && text_[place] == ' ') ++place;
  }
}

void RecordCursor::begin_record(Record& record) {
  record.line = line_;
  record.sparse = false;
  record.cells.clear();
  record.keys.clear();
  find_line_end(offset_);
  const std::size_t first = skip_blanks(offset_);
  record.comment = first < line_end_ && dialect_.comment_marks.find(text_[first]) != nowhere;
}

void RecordCursor::end_record(Record& record) {
  record.raw = text_.substr(offset_, line_end_ - offset_);
  record.line_end = text_.substr(line_break_, next_line_ - line_break_);
  offset_ = next_line_;
  ++line_;
}

bool RecordCursor::next(Record& record) {
  if (offset_ == text_.size()) return false;
  begin_record(record);
  if (!record.comment) read_cells(record);
  end_record(record);
  return true;
}

bool RecordCursor::next_line(Record& record) {
  if (offset_ == text_.size()) return false;
  begin_record(record);
  end_record(record);
  return true;
}

Record first_record(std::string_view text, const Dialect& dialect) {
  Record record;
  RecordCursor(text, dialect, "a row", 1).next(record);
  return record;
}

std::string place_of(std::string_view file_name, Count line) { return fmt::format("{}, line {}", file_name, line); }

std::string shown(std::string_view text) {
  constexpr std::size_t most_bytes = 40;
  std::size_t length = std::min(text.size(), most_bytes);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
  const bool decodes = decode_name(text.substr(0, length), utf8).has_value();
  std::string safe = "\"";
  for (const unsigned char byte : text.substr(0, length)) {
    const bool printable = byte >= ' ' && byte != 0x7f && (byte < 0x80 || decodes);
    safe += printable ? std::string(1, char(byte)) : fmt::format("\\x{:02x}", byte);
  }
  return safe + (length < text.size() ? "...\"" : "\"");
}

std::string as_argument(const std::string& name) {
  return name.find_first_of(" ,'\"$;&|()<>*") == nowhere && shown(name).size() == name.size() + 2 ? name : shown(name);
}

}  // namespace ruleveil::text
