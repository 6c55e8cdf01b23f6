#include "cells.hpp"

#include <algorithm>
#include <deque>
#include <numeric>

#include "io/shared_writer.hpp"
#include "io/text/row_collector.hpp"
#include "io/text/text_share.hpp"

namespace ruleveil::python {
namespace {

using Visit = std::function<void(const text::Record&)>;

constexpr std::size_t piece_bytes = std::size_t{1} << 18;
constexpr TextLimits no_limits{.line_bytes = Count{1} << 40};  // the command has applied the user's

void visit_share(const text::TextShare& share, const Visit& visit) {
  std::string buffer;
  text::Record record;
  for (Count block = 0; block < share.block_count(); ++block) {
    for (text::RecordCursor cursor = share.open(block, buffer); cursor.next(record);) visit(record);
  }
}

// Visits the header, if there is one, and then this rank's rows.
void visit_own_records(const Communicator& ranks, const std::string& path, const text::Dialect& dialect,
                       bool has_header, Count own_rows, const Visit& visit) {
  const text::TextFile file = text::open_text(ranks, path, {.limits = no_limits});
  const text::TextShare share(ranks, {{file, file.begin}}, dialect);
  if (ranks.size() == 1) return visit_share(share, visit);

  Count records = 0;
  ranks.agree([&] { visit_share(share, [&](const text::Record&) { ++records; }); });
  const Count rows = ranks.sum(records) - Count(has_header);
  const Communicator::Range even = ranks.share_of(rows);
  std::vector<Count> ends =
      ranks.all_gather(std::vector{ranks.sum(own_rows) == rows ? own_rows : even.end - even.begin});
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Count row = ranks.sum_before(records) - Count(has_header);
  std::vector<std::string> parts(ranks.size());
  ranks.agree([&] {
    visit_share(share, [&](const text::Record& record) {
      const auto add_to = [&](std::string& part) { part.append(record.raw).push_back('\n'); };
      if (row < 0) std::ranges::for_each(parts, add_to);
      if (row >= 0) add_to(parts[std::ranges::upper_bound(ends, row) - ends.begin()]);
      ++row;
    });
  });
  text::Record record;
  for (const std::string& part : ranks.exchange(std::move(parts))) {
    for (text::RecordCursor cursor(part, dialect, path, 1); cursor.next(record);) visit(record);
  }
}

class ColumnCoder {
 public:
  void add(std::string_view cell) {
    std::vector<std::int32_t>& codes = column.codes;
    if (!codes.empty() && column.cells[codes.back()] == cell) return codes.push_back(codes.back());
    auto entry = known_.find(cell);
    if (entry == known_.end()) {
      entry = known_.emplace(cell, std::int32_t(column.cells.size())).first;
      column.cells.emplace_back(cell);
    }
    codes.push_back(entry->second);
  }

  CodedColumn column;

 private:
  text::TextMap<std::int32_t> known_;
};

std::vector<std::string> values_of(const text::Record& record) {
  std::vector<std::string> values;
  values.reserve(record.cells.size());
  std::string scratch;
  for (const text::Cell& cell : record.cells) values.emplace_back(value_of(cell, {}, scratch));
  return values;
}

}  // namespace

void write_columns(const Communicator& ranks, const std::string& path, std::string_view top,
                   const std::vector<CodedColumn>& columns) {
  if (!ranks.is_root()) top = {};
  auto size = Count(top.size());
  std::size_t longest_line = 0;
  for (const CodedColumn& column : columns) {
    std::size_t longest = 0;
    for (const std::string& cell : column.cells) longest = std::max(longest, cell.size());
    longest_line += longest + 1;
    for (const std::int32_t code : column.codes) size += Count(column.cells.at(code).size()) + 1;
  }
  SharedWriter(ranks, path, "a working copy of the data in " + path).append(size, [&](const SharedWriter::Sink& sink) {
    sink(top);
    std::string piece(piece_bytes + longest_line, '\0');
    char* end = piece.data();
    for (std::size_t row = 0, rows = columns.at(0).codes.size(); row < rows; ++row) {
      for (const CodedColumn& column : columns) {
        end = std::ranges::copy(column.cells[column.codes[row]], end).out;
        *end++ = ',';
      }
      end[-1] = '\n';
      if (end < piece.data() + piece_bytes && row + 1 < rows) continue;
      sink({piece.data(), end});
      end = piece.data();
    }
  });
}

CodedTable read_columns(const Communicator& ranks, const std::string& path, Count own_rows) {
  CodedTable table;
  std::deque<ColumnCoder> coders;
  Count rows = 0;
  visit_own_records(ranks, path, {.limits = no_limits}, true, own_rows, [&](const text::Record& record) {
    while (coders.size() < record.cells.size()) {
      ColumnCoder& coder = coders.emplace_back();
      for (Count row = 0; row < rows; ++row) coder.add("");
    }
    if (table.header.empty()) {
      table.header = values_of(record);
      return;
    }
    auto cell = record.cells.begin();
    for (ColumnCoder& coder : coders) coder.add(cell == record.cells.end() ? "" : (cell++)->raw);
    ++rows;
  });
  table.columns.reserve(coders.size());
  for (ColumnCoder& coder : coders) table.columns.push_back(std::move(coder.column));
  return table;
}

std::vector<std::vector<std::string>> read_baskets(const Communicator& ranks, const std::string& path, Count own_rows) {
  std::vector<std::vector<std::string>> baskets;
  visit_own_records(ranks, path, {.limits = no_limits}, false, own_rows,
                    [&](const text::Record& record) { baskets.push_back(values_of(record)); });
  return baskets;
}

std::vector<std::string> read_lines(const Communicator& ranks, const std::string& path, Count own_rows) {
  std::vector<std::string> lines;
  visit_own_records(ranks, path, {.separator = '\n', .quoting = text::Quoting::none, .limits = no_limits}, false,
                    own_rows, [&](const text::Record& record) { lines.emplace_back(record.raw); });
  return lines;
}

}  // namespace ruleveil::python
