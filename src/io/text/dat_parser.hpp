#pragma once

#include "io/text/row_collector.hpp"

namespace ruleveil::text {

// The dialect of FIMI and SPMF files.
Dialect dat_dialect();

// Reads lines of small whole numbers without cutting them into cells or hashing them.
class alignas(64) DatParser : public BlockParser {
 public:
  DatParser(const TextShare& share, std::string encoding) : share_(share), encoding_(std::move(encoding)) {}

  void parse(Count block, Partition& rows, IdRuns& runs) override;
  const std::vector<std::string>& names() const override { return names_; }

 private:
  const char* parse_numbers(const char* place, std::vector<Item>& items);
  Item add_number(std::uint32_t value);
  void parse_names(const Record& record, Count block, std::vector<Item>& items);

  const TextShare& share_;
  std::string encoding_;
  std::string buffer_;
  std::vector<Item> of_value_;
  TextMap<Item> of_text_;
  std::vector<std::string> names_;
};

}  // namespace ruleveil::text
