#include "coded_columns.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

namespace ruleveil::python {
namespace {

bool ends_cell(std::string_view text, std::size_t place) {
  return place == text.size() || text[place] == ',' || text[place] == '\n';
}

std::size_t length_of_first_cell(std::string_view text) {
  std::size_t length = 0;
  // A doubled quote closes the quotes and opens them again.
  while (length < text.size() && text[length] == '"')
    length = std::min(text.find('"', length + 1), text.size() - 1) + 1;
  while (!ends_cell(text, length)) ++length;
  return length;
}

// Blanks inside quotes stay, which the general reader would trim.
std::optional<std::string> text_of(std::string_view cell) {
  if (cell.empty()) return std::nullopt;
  if (!cell.starts_with('"')) return std::string(cell);
  std::string text(cell.substr(1, cell.size() - 2));
  boost::algorithm::replace_all(text, "\"\"", "\"");
  return text;
}

}  // namespace

void CellTexts::add(std::string_view text) {
  bytes_.resize(starts_.back());
  bytes_.append(text).append(spare, ' ');
  starts_.push_back(starts_.back() + text.size());
  longest_ = std::max(longest_, text.size());
}

std::int32_t TableCoder::Column::code_of(std::string_view cell) {
  const auto slot_for = [&](std::uint32_t hash, const auto& matches) -> Slot& {
    for (std::size_t place = hash;; ++place) {
      Slot& slot = slots[place & (slots.size() - 1)];
      if (slot.code < 0 || (slot.hash == hash && matches(slot.code))) return slot;
    }
  };
  const auto hash = std::uint32_t(std::hash<std::string_view>()(cell));
  Slot& slot = slot_for(hash, [&](std::int32_t code) { return cells[code] == cell; });
  if (slot.code >= 0) return slot.code;
  slot = {hash, std::int32_t(cells.size())};
  cells.add(cell);
  if (2 * cells.size() > slots.size()) {
    for (const Slot& old : std::exchange(slots, std::vector<Slot>(2 * slots.size()))) {
      if (old.code >= 0) slot_for(old.hash, [](std::int32_t) { return false; }) = old;
    }
  }
  return std::int32_t(cells.size() - 1);
}

std::size_t TableCoder::Column::add_first_cell(std::string_view text) {
  // An order's own cells repeat from line to line.
  if (!codes.empty()) {
    if (const std::string_view last = cells[codes.back()]; text.starts_with(last) && ends_cell(text, last.size())) {
      codes.push_back(codes.back());
      return last.size();
    }
  }
  const std::size_t length = length_of_first_cell(text);
  codes.push_back(code_of(text.substr(0, length)));
  return length;
}

void TableCoder::widen(std::size_t width) {
  while (columns_.size() < width) {
    Column& column = columns_.emplace_back();
    column.codes.reserve(expected_rows_);
    if (rows_ > 0) column.codes.assign(rows_, column.code_of(""));
  }
}

void TableCoder::add_rows(std::string_view text) {
  for (; !text.empty(); ++rows_) {
    std::size_t column = 0;
    for (bool is_last = false; !is_last; ++column) {
      if (column == columns_.size()) widen(column + 1);
      const std::size_t length = columns_[column].add_first_cell(text);
      is_last = length == text.size() || text[length] == '\n';
      text.remove_prefix(std::min(length + 1, text.size()));
    }
    for (; column < columns_.size(); ++column) columns_[column].add_first_cell("");
  }
}

std::vector<CodedColumn> TableCoder::finish() && {
  std::vector<CodedColumn> coded(columns_.size());
  for (std::size_t column = 0; column < coded.size(); ++column) {
    const CellTexts& cells = columns_[column].cells;
    coded[column].codes = std::move(columns_[column].codes);
    coded[column].texts.reserve(cells.size());
    for (std::size_t code = 0; code < cells.size(); ++code) coded[column].texts.push_back(text_of(cells[code]));
  }
  return coded;
}

}  // namespace ruleveil::python
