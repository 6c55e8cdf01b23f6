#include "hiding/impact_tables.hpp"

#include <algorithm>
#include <numeric>

namespace ruleveil {
namespace {

constexpr std::size_t most_values = 100;

}  // namespace

TwoWayTables::TwoWayTables(const ItemsetCounter& data, const Columns& columns, ItemSpan commonest,
                           std::span<const RulePattern> secrets)
    : names_(columns.names), values_(names_.size()) {
  if (names_.empty()) return;
  for (const Item item : commonest) {
    std::vector<Item>& values = values_[columns.of_item[item]];
    if (values.size() < most_values) values.push_back(item);
  }
  std::vector<bool> is_secret(names_.size());
  for (const RulePattern& secret : secrets) {
    for (const Item item : secret.named.whole()) is_secret[columns.of_item[item]] = true;
  }
  std::vector<std::size_t> order(names_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](std::size_t column) { return bool(is_secret[column]); });
  Count cells = 0;
  for (auto first = order.begin(); first != order.end(); ++first) {
    for (auto second = first + 1; second != order.end() && cells < most_measured_itemsets; ++second) {
      cells += (std::ssize(values_[*first]) + 1) * (std::ssize(values_[*second]) + 1);
      tables_.push_back({std::min(*first, *second), std::max(*first, *second)});
    }
  }
  shares_ = shares_in(data);
}

Coverage TwoWayTables::coverage() const {
  return {std::ssize(tables_), std::ssize(names_) * (std::ssize(names_) - 1) / 2};
}

std::vector<std::vector<double>> TwoWayTables::shares_in(const ItemsetCounter& database) const {
  // The last row and column of each table are counted as its margins. The other cells are then taken off them.
  std::vector<Itemset> itemsets;
  for (const auto& table : tables_) {
    for (const Item first : values_[table[0]]) {
      for (const Item second : values_[table[1]]) itemsets.push_back({first, second});
      itemsets.push_back({first});
    }
    for (const Item second : values_[table[1]]) itemsets.push_back({second});
    itemsets.emplace_back();
  }
  std::vector<Count> counts = database.count(std::move(itemsets));
  std::vector<std::vector<double>> shares;
  std::span<Count> rest = counts;
  for (const auto& table : tables_) {
    const std::size_t width = values_[table[1]].size() + 1;
    const std::span<Count> cells = rest.first((values_[table[0]].size() + 1) * width);
    rest = rest.subspan(cells.size());
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      if (cell % width + 1 < width) cells[cell - cell % width + width - 1] -= cells[cell];
    }
    for (std::size_t cell = 0; cell + width < cells.size(); ++cell) cells.last(width)[cell % width] -= cells[cell];
    shares.emplace_back();
    for (const Count cell : cells) shares.back().push_back(double(cell) / double(std::max<Count>(1, database.rows())));
  }
  return shares;
}

std::vector<TableShift> TwoWayTables::shifts_in(const ItemsetCounter& release) const {
  const std::vector<std::vector<double>> shares = shares_in(release);
  std::vector<TableShift> shifts;
  for (std::size_t table = 0; table < tables_.size(); ++table) {
    double apart = 0;
    for (std::size_t cell = 0; cell < shares[table].size(); ++cell)
      apart += std::abs(shares[table][cell] - shares_[table][cell]);
    if (apart > 0) shifts.push_back({{names_[tables_[table][0]], names_[tables_[table][1]]}, apart / 2});
  }
  std::ranges::stable_sort(shifts, std::greater(), &TableShift::distance);
  return shifts;
}

}  // namespace ruleveil
