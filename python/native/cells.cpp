#include "cells.hpp"

#include <algorithm>
#include <numeric>

#include "io/shared_writer.hpp"
#include "io/text/text_share.hpp"

namespace ruleveil::python {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 18;
constexpr TextLimits no_limits{.line_bytes = Count{1} << 40};  // the command has applied the user's

using VisitText = std::function<void(std::string_view records)>;
using VisitRecord = std::function<void(const text::Record&)>;

VisitText by_record(const text::Dialect& dialect, const VisitRecord& visit) {
  return [dialect, visit](std::string_view records) {
    text::Record record;
    for (text::RecordCursor cursor(records, dialect, "the release", 1); cursor.next(record);) visit(record);
  };
}

void visit_share(const text::TextShare& share, const VisitText& visit) {
  std::string buffer;
  for (Count block = 0; block < share.block_count(); ++block) {
    share.open(block, buffer);
    visit(buffer);
  }
}

// Visits the header, if there is one, and then this rank's rows.
void visit_own_text(const Communicator& ranks, const std::string& path, const text::Dialect& dialect, bool has_header,
                    Count own_rows, const VisitText& visit) {
  const text::TextFile file = text::open_text(ranks, path, {.limits = no_limits});
  const text::TextShare share(ranks, {{file, file.begin}}, dialect);
  if (ranks.size() == 1) return visit_share(share, visit);

  Count records = 0;
  ranks.agree([&] { visit_share(share, by_record(dialect, [&](const text::Record&) { ++records; })); });
  const Count rows = ranks.sum(records) - Count(has_header);
  const Communicator::Range even = ranks.share_of(rows);
  std::vector<Count> ends =
      ranks.all_gather(std::vector{ranks.sum(own_rows) == rows ? own_rows : even.end - even.begin});
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Count row = ranks.sum_before(records) - Count(has_header);
  std::vector<std::string> parts(ranks.size());
  const auto deal = [&](const text::Record& record) {
    const auto add_to = [&](std::string& part) { part.append(record.raw).push_back('\n'); };
    if (row < 0) std::ranges::for_each(parts, add_to);
    if (row >= 0) add_to(parts[std::ranges::upper_bound(ends, row) - ends.begin()]);
    ++row;
  };
  ranks.agree([&] { visit_share(share, by_record(dialect, deal)); });
  std::ranges::for_each(ranks.exchange(std::move(parts)), visit);
}

// An empty text is in quotes, to tell it from a missing value.
std::string csv_cell(const std::string& text) {
  const bool is_padded =
      text.empty() || text::Dialect().is_blank(text.front()) || text::Dialect().is_blank(text.back());
  return is_padded || text.find_first_of(",\"\r\n") != std::string::npos ? in_quotes(text) : text;
}

// In quotes, so that no row is taken for a repeat of it.
std::string header_line(const std::vector<std::string>& names) {
  std::string line;
  for (const std::string& name : names) line += in_quotes(name) + (&name == &names.back() ? '\n' : ',');
  return line;
}

std::vector<std::string> values_of(const text::Record& record) {
  std::vector<std::string> values;
  values.reserve(record.cells.size());
  std::string scratch;
  for (const text::Cell& cell : record.cells) values.emplace_back(value_of(cell, {}, scratch));
  return values;
}

}  // namespace

void write_columns(const Communicator& ranks, const std::string& path, const std::vector<std::string>& header,
                   const std::vector<CodedColumn>& columns) {
  const std::string top = ranks.is_root() ? header_line(header) : "";
  auto size = Count(top.size());
  std::size_t longest_line = spare;
  std::vector<CellTexts> cells(columns.size());
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (const std::optional<std::string>& text : columns[column].texts)
      cells[column].add((!text ? "" : header.empty() ? *text : csv_cell(*text)) + ',');
    longest_line += cells[column].longest();
    for (const std::int32_t code : columns[column].codes) size += Count(cells[column][code].size());
  }
  SharedWriter(ranks, path, "a working copy of the data in " + path).append(size, [&](const SharedWriter::Sink& sink) {
    sink(top);
    std::string piece(piece_bytes + longest_line, '\0');
    char* end = piece.data();
    for (std::size_t row = 0, rows = columns.at(0).codes.size(); row < rows; ++row) {
      for (std::size_t column = 0; column < columns.size(); ++column) {
        const std::string_view cell = cells[column][columns[column].codes[row]];
        end = copy_with_spare(cell.data(), cell.size(), end);
      }
      end[-1] = '\n';
      if (end < piece.data() + piece_bytes && row + 1 < rows) continue;
      sink({piece.data(), end});
      end = piece.data();
    }
  });
}

CodedTable read_columns(const Communicator& ranks, const std::string& path, Count own_rows) {
  const text::Dialect csv{.limits = no_limits};
  CodedTable table;
  TableCoder coder(own_rows);
  visit_own_text(ranks, path, csv, true, own_rows, [&](std::string_view records) {
    if (table.header.empty() && !records.empty()) {
      const text::Record header = text::first_record(records, csv);
      table.header = values_of(header);
      coder.widen(table.header.size());
      records.remove_prefix(header.raw.size() + header.line_end.size());
    }
    coder.add_rows(records);
  });
  table.columns = std::move(coder).finish();
  return table;
}

std::vector<std::vector<std::string>> read_baskets(const Communicator& ranks, const std::string& path, Count own_rows) {
  const text::Dialect csv{.limits = no_limits};
  std::vector<std::vector<std::string>> baskets;
  visit_own_text(ranks, path, csv, false, own_rows,
                 by_record(csv, [&](const text::Record& record) { baskets.push_back(values_of(record)); }));
  return baskets;
}

std::string read_lines(const Communicator& ranks, const std::string& path, Count own_rows) {
  std::string lines;
  visit_own_text(ranks, path, {.quoting = text::Quoting::none, .limits = no_limits}, false, own_rows,
                 [&](std::string_view more) { lines += more; });
  return lines;
}

}  // namespace ruleveil::python
