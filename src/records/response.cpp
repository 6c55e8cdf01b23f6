#include "records/response.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "parallel/rows.hpp"
#include "parallel/threads.hpp"
#include "ruleveil/edit.hpp"

namespace ruleveil::records {
namespace {

constexpr Item missing = std::numeric_limits<Item>::max();
constexpr Count responses_per_task = 1024;

}  // namespace

ResponseModel::ResponseModel(const Communicator& ranks, const Database& data, Fraction keep)
    : data_(data), keep_(keep.value()), values_(data.columns.names.size()) {
  if (!data.is_table()) return;
  const std::vector<Count> counts = count_items(ranks, data.rows, data.dictionary.size());
  std::vector<Count> filled(values_.size());
  for (Item item = 0; item < data.dictionary.size(); ++item) {
    if (counts[item] > 0) values_[data.columns.of_item[item]].push_back(item);
    filled[data.columns.of_item[item]] += counts[item];
  }
  for (std::size_t column = 0; column < values_.size(); ++column) {
    if (filled[column] < data.rows.total_rows) values_[column].push_back(missing);
  }
}

ResponseModel::Chances ResponseModel::chances_of(Item item) const {
  const std::size_t others = data_.is_table() ? values_[data_.columns.of_item[item]].size() - 1 : 1;
  return others == 0 ? Chances{} : Chances{keep_, (1 - keep_) / double(others)};
}

double ResponseModel::privacy_loss() const {
  std::size_t most_values = 2;
  for (const auto& values : values_) most_values = std::max(most_values, values.size());
  return std::log(keep_ * double(most_values - 1) / (1 - keep_));
}

Count ResponseModel::expected_items(const Communicator& ranks) const {
  const std::vector<Count> counts = count_items(ranks, data_.rows, data_.dictionary.size());
  double items = 0;
  for (Item item = 0; item < data_.dictionary.size(); ++item) {
    const Chances chances = chances_of(item);
    items +=
        chances.if_present * double(counts[item]) + chances.if_absent * double(data_.rows.total_rows - counts[item]);
  }
  return std::llround(items);
}

// Draws the gaps between flips, so that the work follows the size of the release and not that of the matrix.
void ResponseModel::flip_basket(ItemSpan row, SecureRandom& random, Itemset& released) const {
  Itemset flips;
  const auto gap = [&] { return std::floor(std::log1p(-random.uniform()) / std::log(keep_)); };
  for (double item = -1; keep_ < 1 && (item += 1 + gap()) < data_.dictionary.size();) flips.push_back(Item(item));
  std::ranges::set_symmetric_difference(row, flips, std::back_inserter(released));
}

void ResponseModel::redraw_cells(ItemSpan row, SecureRandom& random, Itemset& released) const {
  released.assign(values_.size(), missing);
  for (const Item item : row) released[data_.columns.of_item[item]] = item;
  for (std::size_t column = 0; column < values_.size(); ++column) {
    const std::vector<Item>& values = values_[column];
    if (values.size() == 1 || random.chance(keep_)) continue;
    const Item drawn = values[random.below(values.size() - 1)];
    released[column] = drawn == released[column] ? values.back() : drawn;
  }
  std::erase(released, missing);
  normalize(released);
}

Partition ResponseModel::randomized(const SecretKey& key) const {
  const Partition& rows = data_.rows;
  std::vector<Partition> blocks(rows.size() / responses_per_task + 1);
  parallel_blocks(rows.size(), responses_per_task, [&](Count begin, Count end, int) {
    for (Count row = begin; row < end; ++row) {
      SecureRandom random(key, rows.first_row + row);
      Itemset released;
      data_.is_table() ? redraw_cells(rows[row], random, released) : flip_basket(rows[row], random, released);
      blocks[begin / responses_per_task].append(released);
    }
  });
  Partition release{.first_row = rows.first_row, .total_rows = rows.total_rows};
  for (Partition& block : blocks) {
    for (Count row = 0; row < block.size(); ++row) release.append(block[row]);
    block = {};
  }
  return release;
}

Fraction parse_keep(std::string_view text, std::string_view option) {
  const Fraction keep = parse_fraction(text, option);
  if (2 * keep.numerator > keep.denominator) return keep;
  throw input_error(fmt::format(
      "{} takes the probability that a cell is kept, above 0.5 and at most 1, such as 0.9; not {}", option, text));
}

void mark_empty_baskets(const Communicator& ranks, Database& data) {
  if (!ranks.any(std::ranges::adjacent_find(data.rows.offsets) != data.rows.offsets.end())) return;
  const bool is_new = !data.dictionary.find(empty_basket);
  std::vector<std::string> names = data.dictionary.names();
  names.emplace_back(empty_basket);
  data.dictionary = Dictionary(std::move(names));
  const Item mark = *data.dictionary.find(empty_basket);
  for (Item& item : data.rows.items) item += Item(is_new && item >= mark);
  std::vector<Edit> marks;
  for (Count row = 0; row < data.rows.size(); ++row) {
    if (data.rows[row].empty()) marks.push_back({row, mark, Change::add});
  }
  apply_edits(std::move(marks), data.rows);
}

}  // namespace ruleveil::records
