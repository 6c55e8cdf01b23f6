#include <fmt/core.h>

#include "io/text/encoding.hpp"
#include "io/text/sample.hpp"

namespace ruleveil::text {
namespace {

constexpr auto nowhere = std::string_view::npos;

Column declared_column(const Record& record, const Shape& shape, const Dialect& words) {
  const auto refusal = [&] {
    return input_error(place_of(shape.file.name, record.line) + ": an attribute is written @attribute NAME TYPE");
  };
  if (record.cells.size() < 2) throw refusal();
  const Cell& named = record.cells[1];
  std::string scratch;
  std::string_view name = value_of(named, words, scratch);
  if (!named.quoted) name = name.substr(0, name.find('{'));
  const std::size_t name_end = named.raw.data() - record.raw.data() + (named.quoted ? named.raw.size() : name.size());
  const std::string_view type = record.raw.substr(name_end);
  Column column{.name = decode_leniently(name, shape.file.cell_encoding), .omitted = "0"};
  column.declaration = record.raw;
  const std::size_t open = type.find('{');
  const std::size_t close = type.rfind('}');
  if (column.name.empty() || type.find_first_not_of(" \t") == nowhere || (open != nowhere && close + 1 <= open))
    throw refusal();
  if (open == nowhere) return column;
  const Record values = first_record(type.substr(open + 1, close - open - 1), shape.dialect);
  const std::string_view first = values.cells.empty() || values.cells[0].text.empty() ? "?" : values.cells[0].raw;
  column.omitted = first.substr(first.find_first_not_of(" \t"));
  return column;
}

}  // namespace

Head read_arff_header(const Head& head, Shape& shape) {
  Dialect words = shape.dialect;
  words.separator = ' ';
  RecordCursor cursor(head.text, words, head.file_name, head.first_line);
  for (Record record; cursor.next(record);) {
    if (record.cells.empty()) continue;
    const std::string keyword = folded(record.cells.front().text);
    if (keyword == "@relation") {
      shape.preamble = std::string(record.raw) + shape.line_end;
    } else if (keyword == "@attribute") {
      shape.columns.push_back(declared_column(record, shape, words));
    } else if (keyword == "@data" && !shape.columns.empty()) {
      shape.header = record.raw;
      return after_record(head, record, words);
    } else {
      throw input_error(fmt::format("{}: ARFF has @relation, @attribute lines and then @data, but this is {}",
                                    place_of(head.file_name, record.line), shown(record.raw)));
    }
  }
  throw input_error(fmt::format("{} has no @data line, so it is cut short or not ARFF", head.file_name));
}

}  // namespace ruleveil::text
