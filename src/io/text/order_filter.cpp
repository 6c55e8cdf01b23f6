#include "io/text/order_filter.hpp"

#include <deque>

#include "io/text/orders.hpp"
#include "io/text/row_reader.hpp"
#include "parallel/row_owners.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::text {
namespace {

// A line's verdicts are a name with one letter for each condition, so that lines are collected and grouped as usual.
constexpr char filled_bit = 1;
constexpr char fails_bit = 2;
constexpr char first_letter = '0';

class VerdictParser : public BlockParser {
 public:
  VerdictParser(const Shape& unfiltered, const TextShare& share, const std::vector<ColumnCondition>& conditions)
      : shape_(unfiltered), reader_(unfiltered, share), conditions_(conditions) {}

  void parse(Count block, Partition& rows, IdRuns& runs) override {
    for (reader_.open(block); reader_.next();) {
      if ((reader_.kind() != RowKind::data && reader_.kind() != RowKind::incomplete) || !reader_.has_id()) continue;
      std::string verdicts;
      for (const ColumnCondition& condition : conditions_) {
        const bool filled = !shape_.is_missing(reader_.record().cells[condition.column]);
        verdicts += char(first_letter | (filled ? filled_bit : 0) | (reader_.meets(condition) ? 0 : fails_bit));
      }
      const auto [entry, is_new] = numbers_.try_emplace(verdicts, Item(names_.size()));
      if (is_new) names_.push_back(verdicts);
      rows.append(std::array{entry->second});
      reader_.add_id(runs);
    }
  }

  const std::vector<std::string>& names() const override { return names_; }

 private:
  const Shape& shape_;
  RowReader reader_;
  const std::vector<ColumnCondition>& conditions_;
  TextMap<Item> numbers_;
  std::vector<std::string> names_;
};

// For each condition, whether nearly all its filled cells in orders of several lines stand on first lines.
std::vector<bool> find_first_line_columns(const Communicator& ranks, const Partition& orders,
                                          const Dictionary& verdicts, std::size_t conditions) {
  std::vector<Count> filled(2 * conditions);
  for (Count order = 0; order < orders.size(); ++order) {
    for (std::size_t line = 0; line < orders[order].size() && orders[order].size() > 1; ++line) {
      for (std::size_t condition = 0; condition < conditions; ++condition) {
        filled[2 * condition + std::size_t(line > 0)] += verdicts.name(orders[order][line])[condition] & filled_bit;
      }
    }
  }
  ranks.sum(filled);
  std::vector<bool> found(conditions);
  for (std::size_t condition = 0; condition < conditions; ++condition) {
    found[condition] = 10 * filled[2 * condition + 1] <= filled[2 * condition];
  }
  return found;
}

bool fails(const std::string& line, const std::string& first_line, const std::vector<bool>& on_first_lines) {
  for (std::size_t condition = 0; condition < line.size(); ++condition) {
    const bool inherits = on_first_lines[condition] && (line[condition] & filled_bit) == 0;
    if (((inherits ? first_line : line)[condition] & fails_bit) != 0) return true;
  }
  return false;
}

}  // namespace

void filter_orders(Runtime& runtime, const Shape& shape, TextShare& share) {
  const Communicator& ranks = runtime.ranks;
  std::vector<ColumnCondition> conditions = shape.conditions;
  std::erase_if(conditions, [](const ColumnCondition& condition) { return !condition.may_cover_order; });
  if (conditions.empty()) return;
  Shape unfiltered = shape;
  unfiltered.conditions.clear();
  std::deque<VerdictParser> parsers;
  for (int thread = 0; thread < thread_count(); ++thread) parsers.emplace_back(unfiltered, share, conditions);
  CollectedRows lines = collect_rows(runtime, share, pointers_to(parsers));
  if (lines.database.rows.total_rows == 0) return;
  const Dictionary& verdicts = lines.database.dictionary;
  const Count first_line = lines.database.rows.first_row;
  const RowOwners owners(ranks, first_line);
  const Orders orders = group_orders(ranks, std::move(lines.runs), std::move(lines.database.rows));
  const std::vector<bool> on_first_lines = find_first_line_columns(ranks, orders.items, verdicts, conditions.size());
  std::vector<std::vector<Count>> failing(ranks.size());
  for (Count order = 0; order < orders.items.size(); ++order) {
    for (Count place = orders.items.offsets[order]; place < orders.items.offsets[order + 1]; ++place) {
      if (fails(verdicts.name(orders.items.items[place]), verdicts.name(orders.items[order].front()), on_first_lines))
        failing[owners.of(orders.lines[place])].push_back(orders.lines[place]);
    }
  }
  std::vector<bool> excluded(lines.block_rows.back());
  for (const std::vector<Count>& incoming : ranks.exchange(std::move(failing))) {
    for (const Count line : incoming) excluded[line - first_line] = true;
  }
  share.exclude_lines(std::move(lines.block_rows), std::move(excluded));
}

}  // namespace ruleveil::text
