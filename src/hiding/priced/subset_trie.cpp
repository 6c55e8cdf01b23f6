#include "hiding/priced/subset_trie.hpp"

#include <algorithm>
#include <numeric>

namespace ruleveil::priced {

SubsetTrie::SubsetTrie(const ItemsetTable& table) : nodes_(1), labels_(1) {
  std::vector<Entry> order(table.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](Entry first, Entry second) {
    return std::ranges::lexicographical_compare(table[first], table[second]);
  });
  // The sorted itemsets below each node. Nodes are made breadth first, so that siblings are adjacent.
  struct Branch {
    std::size_t begin, end, depth;
  };
  std::vector<Branch> branches = {{0, order.size(), 0}};
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    auto [begin, end, depth] = branches[node];
    if (begin < end && table[order[begin]].size() == depth) nodes_[node].entry = order[begin++];
    nodes_[node].first_child = std::uint32_t(nodes_.size());
    while (begin < end) {
      const std::size_t first = begin;
      labels_.push_back(table[order[first]][depth]);
      while (begin < end && table[order[begin]][depth] == labels_.back()) ++begin;
      branches.push_back({first, begin, depth + 1});
      nodes_.emplace_back();
    }
    nodes_[node].last_child = std::uint32_t(nodes_.size());
  }
}

void SubsetTrie::find_within(ItemSpan row, Item required, std::vector<Entry>& found) const {
  walk(nodes_.front(), row, required, found);
}

void SubsetTrie::walk(const Node& node, ItemSpan rest, Item required, std::vector<Entry>& found) const {
  constexpr std::ptrdiff_t few = 16;
  const Item* child = labels_.data() + node.first_child;
  const Item* const last = labels_.data() + node.last_child;
  for (std::size_t place = 0; place < rest.size() && rest[place] <= required; ++place) {
    const Item item = rest[place];
    if (last - child > few) child = std::lower_bound(child, last, item);
    while (child != last && *child < item) ++child;
    if (child == last) return;
    if (*child != item) continue;
    const Node& next = nodes_[child - labels_.data()];
    const Item still_required = item == required ? no_item : required;
    if (still_required == no_item && next.entry != no_entry) found.push_back(next.entry);
    if (next.first_child != next.last_child) walk(next, rest.subspan(place + 1), still_required, found);
  }
}

}  // namespace ruleveil::priced
