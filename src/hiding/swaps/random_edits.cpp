#include "hiding/swaps/random_edits.hpp"

#include <algorithm>
#include <tuple>

#include "core/random.hpp"
#include "hiding/association.hpp"
#include "hiding/swaps/pool_index.hpp"

namespace ruleveil::swaps {
namespace {

// A plain item is shuffled among so many neighbours in the data's order, so that it keeps its seasons. Its ties keep
// about one part in as many of their strength.
constexpr std::size_t rows_of_block = 512;

class Shuffler {
 public:
  Shuffler(const RowPool& pool, const SwapPolicy& policy, std::uint64_t key)
      : pool_(pool), policy_(policy), index_(pool, policy, key), rows_(pool.rows), random_({key}) {}

  void shuffle(Item item) {
    std::vector<Place> places;
    for (RowId row = 0; row < pool_.size(); ++row) {
      const auto [first, last] = index_.lifetime_of(item, row);
      const Count others = std::ssize(rows_[row]) - Count(contains(rows_[row], item));
      if (row >= first && row <= last)
        places.push_back({pool_.groups[row], policy_.is_cell(item) ? 0 : length_stratum(others), row});
    }
    std::ranges::sort(places);
    for (auto begin = places.begin(); begin != places.end();) {
      const auto end = std::upper_bound(begin, places.end(), Place{begin->group, begin->stratum, no_row});
      const std::span<const Place> alike(begin, end);
      const std::size_t blocks = policy_.is_cell(item) ? 1 : std::max<std::size_t>(1, alike.size() / rows_of_block);
      for (std::size_t block = 0; block < blocks; ++block) {
        const std::size_t first = block * alike.size() / blocks;
        shuffle_among(item, alike.subspan(first, (block + 1) * alike.size() / blocks - first));
      }
      begin = end;
    }
  }

  std::vector<Edit> edits() const { return edits_of(pool_, rows_.edits()); }

 private:
  struct Place {
    std::uint64_t group = 0;
    Count stratum = 0;
    RowId row = 0;
    auto operator<=>(const Place&) const = default;
  };

  // Fisher and Yates's shuffle, less the exchanges that are not allowed.
  void shuffle_among(Item item, std::span<const Place> places) {
    for (std::size_t left = places.size(); left > 1; --left) {
      RowId giver = places[left - 1].row;
      RowId taker = places[random_.below(left)].row;
      if (contains(rows_[taker], item)) std::swap(giver, taker);
      const Item other = value_beside(item, taker);
      if (!policy_.allows(rows_[giver], rows_[giver], item, other) ||
          !policy_.allows(rows_[taker], rows_[taker], other, item)) {
        continue;
      }
      exchange_items(rows_.edit(giver), item, other);
      exchange_items(rows_.edit(taker), other, item);
    }
  }

  Item value_beside(Item item, RowId row) const {
    const ItemSpan items = rows_[row];
    const auto found =
        std::ranges::find(items, policy_.column_of(item), [&](Item one) { return policy_.column_of(one); });
    return found == items.end() ? no_item : *found;
  }

  const RowPool& pool_;
  const SwapPolicy& policy_;
  PoolIndex index_;
  EditedRows rows_;
  Random random_;
};

}  // namespace

std::vector<Edit> shuffle_items(const RowPool& pool, const SwapPolicy& policy, ItemSpan items, std::uint64_t key) {
  Shuffler shuffler(pool, policy, key);
  for (const Item item : items) shuffler.shuffle(item);
  return shuffler.edits();
}

std::vector<Edit> thin_items(const RowPool& pool, const SwapPolicy& policy, ItemSpan items, double share,
                             std::uint64_t key) {
  EditedRows rows(pool.rows);
  Random random({key});
  for (RowId row = 0; row < pool.size(); ++row) {
    for (const Item item : items) {
      if (policy.allows(rows[row], rows[row], item, no_item) && random.chance(share))
        exchange_items(rows.edit(row), item, no_item);
    }
  }
  return edits_of(pool, rows.edits());
}

}  // namespace ruleveil::swaps
