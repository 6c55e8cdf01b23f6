#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ruleveil/itemset.hpp"

namespace ruleveil {

enum class Layout { dat, basket, table, onehot, order_lines, arff, jsonl };

// How to turn a numeric column into items: by cuts that are closed on the right, or by equally full bins.
struct BinRequest {
  std::string column;
  std::vector<double> cuts;
  Count quantiles = 0;
};

enum class Relation { above, at_least, below, at_most };

// Keeps the rows whose cell is `value`, or starts with it; `negated` keeps the others. With a relation, it keeps the
// rows whose cell is a number that compares so with `bound`.
struct RowCondition {
  std::string column;
  std::string value;
  bool prefix = false;
  bool negated = false;
  std::optional<Relation> relation;
  double bound = 0;
};

struct TextLimits {
  Count line_bytes = Count(16) << 20;
  Count name_bytes = Count(64) << 10;
};

// As the character that parts a list in a cell: there are no lists.
inline constexpr char no_split = 0;

// As the path of the labels: there are none.
inline constexpr std::string_view no_labels = "none";

// How a release that is to be judged differs from its data.
struct ReleaseOptions {
  std::optional<Layout> layout;
  std::optional<char> separator;
  std::string encoding;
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
  bool join = false;                 // the files are parts of the same transactions, matched by id
  std::vector<std::string> columns;  // names for a table's columns
  std::vector<std::string> ignore;
  std::vector<std::string> carry;  // not mined, but kept in a release
  std::vector<BinRequest> bins;
  std::vector<RowCondition> where;
  std::string id_column;  // or several, with commas between them
  std::string item_column;
  std::string label_column;
  std::string labels_path;
  std::optional<char> split;
  bool only_items = false;  // whether every cell is known to be one item, as in the plain baskets that we write
  TextLimits limits;
  ReleaseOptions release;
};

}  // namespace ruleveil
