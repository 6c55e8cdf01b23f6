#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/short_copy.hpp"

namespace ruleveil::python {

// Each different text is held once, and a row has the place of its text. A missing value has no text.
struct CodedColumn {
  std::vector<std::int32_t> codes;
  std::vector<std::optional<std::string>> texts;
};

// Texts side by side, with room after the last for copy_with_spare.
class CellTexts {
 public:
  void add(std::string_view text);
  std::string_view operator[](std::size_t code) const { return {&bytes_[starts_[code]], &bytes_[starts_[code + 1]]}; }
  std::size_t size() const { return starts_.size() - 1; }
  std::size_t longest() const { return longest_; }

 private:
  std::string bytes_;
  std::vector<std::size_t> starts_ = {0};
  std::size_t longest_ = 0;
};

// Codes the columns of CSV that the program wrote: with commas, line feeds and nothing round a cell's quotes. Knowing
// that, it takes a third of the time of the general reader and std::unordered_map.
class TableCoder {
 public:
  explicit TableCoder(std::size_t expected_rows) : expected_rows_(expected_rows) {}

  void widen(std::size_t width);
  // Of whole rows.
  void add_rows(std::string_view text);
  std::vector<CodedColumn> finish() &&;

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::int32_t code = -1;
  };
  struct Column {
    std::vector<std::int32_t> codes;
    CellTexts cells;
    std::vector<Slot> slots = std::vector<Slot>(16);  // open addressing, at most half full

    std::int32_t code_of(std::string_view cell);
    // Returns the length of the cell that the text starts with.
    std::size_t add_first_cell(std::string_view text);
  };

  std::vector<Column> columns_;
  std::size_t expected_rows_;
  std::size_t rows_ = 0;
};

}  // namespace ruleveil::python
