#include "hiding/swaps/pool_index.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/random.hpp"
#include "hiding/association.hpp"

namespace ruleveil::swaps {
namespace {

constexpr int orders_by_cells = 3;
constexpr std::size_t most_unsorted_columns = 4;
constexpr std::size_t most_sorted_columns = 24;

template <class Less>
RowOrder sorted_rows(RowId size, const Less& less) {
  RowOrder order{std::vector<RowId>(size), std::vector<std::uint32_t>(size)};
  std::iota(order.rows.begin(), order.rows.end(), 0);
  std::ranges::stable_sort(order.rows, less);
  for (std::uint32_t place = 0; place < size; ++place) order.places[order.rows[place]] = place;
  return order;
}

auto length_key(const RowPool& pool, RowId row) {
  return std::tuple(pool.groups[row], length_stratum(std::ssize(pool.rows[row])), row);
}

}  // namespace

PoolIndex::PoolIndex(const RowPool& pool, const SwapPolicy& policy, std::uint64_t key) : pool_(pool), policy_(policy) {
  const auto items = Item(policy.editable.is_editable.size());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> occurrences;
  occurrences.reserve(pool.rows.items.size());
  for (RowId row = 0; row < pool.size(); ++row) {
    for (const Item item : pool.rows[row]) occurrences.emplace_back(item, row);
  }
  holders_ = priced::Lists(items, occurrences);
  by_length_ =
      sorted_rows(pool.size(), [&](RowId one, RowId other) { return length_key(pool, one) < length_key(pool, other); });
  for (Item item = 0; item < items; ++item) {
    if (!policy.may_edit(item)) continue;
    if (!policy.is_cell(item)) {
      find_lifetimes(item);
      continue;
    }
    std::vector<Item>& cells = cells_.try_emplace(policy.column_of(item), pool.size(), no_item).first->second;
    for (const RowId row : holders(item)) cells[row] = item;
  }
  if (!cells_.empty() && policy.editable.kinds == EditKinds::swap) add_orders_by_cells(key);
}

// A partner differs in the columns of the secret at hand, so each order leaves a few of the secrets' columns out.
void PoolIndex::add_orders_by_cells(std::uint64_t key) {
  std::vector<std::uint32_t> columns(policy_.editable.columns->names.size());
  std::iota(columns.begin(), columns.end(), 0);
  Random random({key});
  for (int order = 0; order < orders_by_cells; ++order) {
    random.shuffle(columns);
    const std::size_t of_secrets = std::ranges::stable_partition(columns, [&](std::uint32_t column) {
                                     return !cells_.contains(column) && !policy_.is_in_a_secret(column);
                                   }).size();
    by_cells_.push_back(order_by_cells(
        std::span(columns).first(columns.size() - std::min(of_secrets, most_unsorted_columns)), random.next()));
  }
}

// The first and the last occurrence lie about one usual gap inside the true ends.
void PoolIndex::find_lifetimes(Item item) {
  std::map<std::uint64_t, std::vector<RowId>> by_group;
  for (const RowId row : holders(item)) by_group[pool_.groups[row]].push_back(row);
  for (const auto& [group, rows] : by_group) {
    const RowId gap = rows.size() > 2 ? (rows.back() - rows.front()) / RowId(rows.size() - 1) : pool_.size();
    lifetimes_[{item, group}] = {rows.front() - std::min(gap, rows.front()), rows.back() + gap};
  }
}

std::pair<RowId, RowId> PoolIndex::lifetime_of(Item item, RowId row) const {
  const auto found = lifetimes_.find({item, pool_.groups[row]});
  return found == lifetimes_.end() ? std::pair(RowId(0), no_row) : found->second;
}

RowOrder PoolIndex::order_by_cells(std::span<const std::uint32_t> columns, std::uint64_t key) const {
  const std::size_t width = std::min(most_sorted_columns, columns.size());
  std::vector<std::size_t> place_of_column(policy_.editable.columns->names.size(), width);
  for (std::size_t place = 0; place < columns.size(); ++place) place_of_column[columns[place]] = place;
  std::vector<Item> keys(pool_.size() * width, no_item);
  for (RowId row = 0; row < pool_.size(); ++row) {
    for (const Item item : pool_.rows[row]) {
      const std::size_t place = policy_.is_cell(item) ? place_of_column[policy_.column_of(item)] : width;
      if (place < width) keys[row * width + place] = item;
    }
  }
  const auto key_of = [&](RowId row) { return ItemSpan(keys).subspan(row * width, width); };
  return sorted_rows(pool_.size(), [&](RowId one, RowId other) {
    if (pool_.groups[one] != pool_.groups[other]) return pool_.groups[one] < pool_.groups[other];
    const auto [left, right] = std::ranges::mismatch(key_of(one), key_of(other));
    // Like rows are mixed, since the file may be sorted by a secret's column.
    return left == key_of(one).end() ? scramble(key + one) < scramble(key + other) : *left < *right;
  });
}

std::size_t PoolIndex::place_by_length(RowId row, Count stratum) const {
  const auto key_of = [&](RowId other) { return length_key(pool_, other); };
  return std::ranges::lower_bound(by_length_.rows, std::tuple(pool_.groups[row], stratum, row), {}, key_of) -
         by_length_.rows.begin();
}

std::pair<std::size_t, std::size_t> PoolIndex::places_of_group(RowId row) const {
  const auto group = std::ranges::equal_range(by_length_.rows, pool_.groups[row], {},
                                              [&](RowId other) { return pool_.groups[other]; });
  return {group.begin() - by_length_.rows.begin(), group.end() - by_length_.rows.begin()};
}

}  // namespace ruleveil::swaps
