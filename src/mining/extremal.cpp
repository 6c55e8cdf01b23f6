#include "mining/extremal.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "core/random.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

// The itemsets kept so far, listed under each of their items and, if only equal counts subsume, their count.
class KeptItemsets {
 public:
  KeptItemsets(const ItemsetTable& table, bool same_count) : table_(table), same_count_(same_count) {
    uses_.resize(table.items.empty() ? 0 : std::size_t{*std::ranges::max_element(table.items)} + 1);
    for (const Item item : table.items) ++uses_[item];
    std::vector<Item> by_use(uses_.size());
    std::iota(by_use.begin(), by_use.end(), 0);
    std::ranges::sort(by_use, [&](Item left, Item right) { return uses_[left] > uses_[right]; });
    bit_of_.resize(uses_.size());
    for (std::size_t place = 0; place < by_use.size(); ++place) bit_of_[by_use[place]] = std::uint64_t{1} << place % 64;
  }

  void add(Count position) {
    const Entry entry{signature_of(position), position};
    for (const Item item : table_[position]) lists_[key_of(position, item)].push_back(entry);
  }

  bool subsume(Count position) const {
    const ItemSpan itemset = table_[position];
    const Item rarest = *std::ranges::min_element(itemset, {}, [&](Item item) { return uses_[item]; });
    const auto list = lists_.find(key_of(position, rarest));
    if (list == lists_.end()) return false;
    const std::uint64_t signature = signature_of(position);
    return std::ranges::any_of(list->second, [&](const Entry& kept) {
      return (signature & ~kept.signature) == 0 && contains_all(table_[kept.position], itemset);
    });
  }

 private:
  struct Entry {
    std::uint64_t signature = 0;  // rules out nearly every pair without a look at the items
    Count position = 0;
  };
  struct Key {
    Count count = 0;
    Item item = 0;
    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const { return hash_with(key.item, key.count); }
  };

  Key key_of(Count position, Item item) const { return {same_count_ ? table_.counts[position] : 0, item}; }

  std::uint64_t signature_of(Count position) const {
    std::uint64_t signature = 0;
    for (const Item item : table_[position]) signature |= bit_of_[item];
    return signature;
  }

  const ItemsetTable& table_;
  bool same_count_;
  std::vector<Count> uses_;
  std::vector<std::uint64_t> bit_of_;
  std::unordered_map<Key, std::vector<Entry>, KeyHash> lists_;
};

}  // namespace

std::vector<Count> positions_of_kind(const ItemsetTable& table, ItemsetKind kind) {
  std::vector<Count> positions;
  if (kind == ItemsetKind::frequent) {
    positions.resize(table.size());
    std::iota(positions.begin(), positions.end(), 0);
    return positions;
  }
  std::vector<std::vector<Count>> by_length;
  for (Count position = 0; position < table.size(); ++position) {
    by_length.resize(std::max(by_length.size(), table[position].size() + 1));
    by_length[table[position].size()].push_back(position);
  }
  // The longest go first. Itemsets of one length cannot subsume each other, so threads share them.
  KeptItemsets kept(table, kind == ItemsetKind::closed);
  for (; !by_length.empty(); by_length.pop_back()) {
    std::vector<Count>& level = by_length.back();
    parallel_blocks(Count(level.size()), 1024, [&](Count begin, Count end, int) {
      for (Count place = begin; place < end; ++place) {
        if (kept.subsume(level[place])) level[place] = -1;
      }
    });
    std::erase(level, -1);
    for (const Count position : level) kept.add(position);
    positions.insert(positions.end(), level.begin(), level.end());
  }
  std::ranges::sort(positions);
  return positions;
}

}  // namespace ruleveil
