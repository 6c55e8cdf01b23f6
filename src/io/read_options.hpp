#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ruleveil/itemset.hpp"

namespace ruleveil {

enum class Layout { dat, basket, table, onehot, order_lines, arff };

// How to turn a numeric column into items: by cuts that are closed on the right, or by equally full bins.
struct BinRequest {
  std::string column;
  std::vector<double> cuts;
  Count quantiles = 0;
};

// Keeps the rows whose cell is `value`, or starts with it; `negated` keeps the others.
struct RowCondition {
  std::string column;
  std::string value;
  bool prefix = false;
  bool negated = false;
};

struct TextLimits {
  Count line_bytes = Count(16) << 20;
  Count name_bytes = Count(64) << 10;
};

// How to read a database, as the user said it.
struct ReadOptions {
  std::optional<Layout> layout;
  std::optional<char> separator;  // a space stands for any run of blanks
  std::string encoding;
  std::optional<bool> header;
  std::optional<Count> skip_lines;
  std::optional<std::vector<std::string>> missing;
  std::optional<char> decimal_mark;
  bool fold_case = false;
  std::vector<std::string> columns;  // names for a table's columns
  std::vector<std::string> ignore;
  std::vector<std::string> carry;  // not mined, but kept in a release
  std::vector<BinRequest> bins;
  std::vector<RowCondition> where;
  std::string id_column;
  std::string item_column;
  std::string label_column;
  TextLimits limits;
};

}  // namespace ruleveil
