#include "hiding/priced/subset_trie.hpp"

#include <algorithm>
#include <numeric>

namespace ruleveil::priced {

SubsetTrie::SubsetTrie(const ItemsetTable& table) : nodes_(1), labels_(1) {
  for (Count entry = 0; entry < table.size(); ++entry) {
    Partners together;
    for (const Item item : table[entry]) together[item % together.size()] = true;
    for (const Item item : table[entry]) {
      if (item >= partners_.size()) partners_.resize(item + 1);
      partners_[item] |= together;
    }
  }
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

void SubsetTrie::find_with_either(ItemSpan row, Item first, Item second, std::vector<Entry>& found) const {
  if (first != no_item) walk(nodes_.front(), row, first, found);
  if (second != no_item) walk(nodes_.front(), without(row, {&first, 1}), second, found);
}

void SubsetTrie::keep_partners(ItemSpan row, Item first, Item second, Itemset& partners) const {
  Partners wanted;
  for (const Item item : {first, second}) {
    if (item < partners_.size()) wanted |= partners_[item];
  }
  partners.clear();
  std::ranges::copy_if(row, std::back_inserter(partners), [&](Item item) { return wanted[item % wanted.size()]; });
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
