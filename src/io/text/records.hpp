#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/spelling.hpp"
#include "io/read_options.hpp"
#include "ruleveil/error.hpp"

namespace ruleveil::text {

inline constexpr auto nowhere = std::string_view::npos;

enum class Quoting {
  none,
  doubled,      // CSV: "7"" pan", perhaps over several lines
  arff,         // 'it\'s' or "it's", on one line
  arff_header,  // the same, where braces do not make a sparse row
  json,         // each line is one value
};

// How text is cut into records and cells.
struct Dialect {
  char separator = ',';  // a space stands for any run of blanks, and a line feed for none
  bool spaced = false;   // whether a space follows each separator
  char line_break = '\n';
  Quoting quoting = Quoting::doubled;
  std::string comment_marks;  // a line that starts with one of these is a comment
  TextLimits limits;

  bool is_blank(char byte) const { return byte == ' ' || (byte == '\t' && separator != '\t'); }
  std::string gap() const { return spaced ? std::string{separator, ' '} : std::string{separator}; }
};

struct Cell {
  std::string_view raw;   // with its own padding and quotes
  std::string_view text;  // without them, but still escaped
  bool quoted = false;
  bool escaped = false;
};

struct Record {
  std::string_view raw;  // without the line end
  std::string_view line_end;
  Count line = 0;
  bool comment = false;
  bool sparse = false;                 // an ARFF row such as {0 t, 3 x}
  std::vector<Cell> cells;             // none in a comment
  std::vector<std::size_t> columns;    // of a sparse row's cells
  std::vector<std::string_view> keys;  // of a JSON object's cells, in their quotes

  // The cells that are not blank.
  std::size_t filled() const;
};

// The cell's value, which may be kept in `scratch`.
std::string_view value_of(const Cell& cell, const Dialect& dialect, std::string& scratch);

// Whether a delimited cell of that value must be in quotes.
bool needs_quotes(std::string_view value, const Dialect& dialect);

// The text with the blanks that the cell has round it.
std::string padded_like(const Cell& cell, std::string_view text);

// Whether a line of ARFF ends like `{0.5}`.
bool ends_in_weight(const Record& record);

// Walks over text that begins with a record.
class RecordCursor {
 public:
  RecordCursor(std::string_view text, const Dialect& dialect, std::string_view file_name, Count first_line)
      : text_(text), dialect_(dialect), file_name_(file_name), line_(first_line) {}

  bool next(Record& record);
  // The same without cells, for text that has no quoting.
  bool next_line(Record& record);
  std::size_t offset() const { return offset_; }
  Count line() const { return line_; }

 private:
  void find_line_end(std::size_t from);
  std::size_t find_closing_quote(std::size_t opening, Cell& cell) const;
  std::size_t find_separator(std::size_t from) const;
  std::size_t read_cell(std::size_t begin, Cell& cell);
  std::size_t skip_blanks(std::size_t from) const;
  void read_arff_cells(Record& record);
  void read_cells(Record& record);
  void begin_record(Record& record);
  void end_record(Record& record);

  std::string_view text_;
  const Dialect& dialect_;
  std::string_view file_name_;
  Count line_;
  std::size_t offset_ = 0;
  std::size_t line_end_ = 0;    // of the line being read, without a trailing comment
  std::size_t line_break_ = 0;  // where its line end starts
  std::size_t next_line_ = 0;   // after its line end
};

// The first record of the text, which may be empty.
Record first_record(std::string_view text, const Dialect& dialect);

// "FILE, line N"
std::string place_of(std::string_view file_name, Count line);

// The text in quotes, shortened and made safe for a message.
std::string shown(std::string_view text);

// A column's name as a message offers it for the command line.
std::string as_argument(const std::string& name);

}  // namespace ruleveil::text
