#include "hiding/priced/subset_trie.hpp"

#include <algorithm>
#include <numeric>

#include "parallel/threads.hpp"

namespace ruleveil::priced {
namespace {

std::vector<Entry> entries_below(Count size) {
  std::vector<Entry> entries(size);
  std::iota(entries.begin(), entries.end(), 0);
  return entries;
}

// The lower bound, or the place before it. Unlike std::lower_bound, it has no branch to mispredict.
const Item* near_lower_bound(const Item* first, std::ptrdiff_t size, Item item) {
  for (; size > 1; size -= size / 2) first += size / 2 & -std::ptrdiff_t(first[size / 2] <= item);
  return first;
}

}  // namespace

// A row whose items can be looked up at once. A thread has one at a time.
class SubsetTrie::IndexedRow {
 public:
  IndexedRow(ItemSpan row, Item greatest_asked) : items(row) {
    thread_local std::vector<std::uint32_t> by_item;
    by_item.resize(std::max<std::size_t>({by_item.size(), greatest_asked + 1, row.back() + 1}));
    places_ = by_item.data();
    for (std::uint32_t place = 0; place < row.size(); ++place) places_[row[place]] = place + 1;
  }
  IndexedRow(const IndexedRow&) = delete;
  IndexedRow& operator=(const IndexedRow&) = delete;
  ~IndexedRow() {
    for (const Item item : items) places_[item] = 0;
  }

  // Counted from 1, or 0 if the row lacks the item.
  std::uint32_t place_of(Item item) const { return places_[item]; }

  const ItemSpan items;

 private:
  std::uint32_t* places_;
};

SubsetTrie::SubsetTrie(const ItemsetTable& table) : SubsetTrie(table, entries_below(table.size()), no_item) {}

SubsetTrie::SubsetTrie(const ItemsetTable& table, const std::vector<Entry>& entries, Item pivot)
    : nodes_(1), labels_(1) {
  ItemsetTable paths;
  for (const Entry entry : entries) {
    std::ranges::remove_copy(table[entry], std::back_inserter(paths.items), pivot);
    paths.append({}, entry);
  }
  std::vector<Entry> order = entries_below(paths.size());
  std::ranges::sort(order, [&](Entry first, Entry second) {
    return std::ranges::lexicographical_compare(paths[first], paths[second]);
  });
  // The sorted paths below each node. Nodes are made breadth first, so that siblings are adjacent.
  struct Branch {
    std::size_t begin, end, depth;
  };
  std::vector<Branch> branches = {{0, order.size(), 0}};
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    auto [begin, end, depth] = branches[node];
    if (begin < end && paths[order[begin]].size() == depth) nodes_[node].entry = Entry(paths.counts[order[begin++]]);
    nodes_[node].first_child = std::uint32_t(nodes_.size());
    while (begin < end) {
      const std::size_t first = begin;
      labels_.push_back(paths[order[first]][depth]);
      while (begin < end && paths[order[begin]][depth] == labels_.back()) ++begin;
      branches.push_back({first, begin, depth + 1});
      nodes_.emplace_back();
    }
    nodes_[node].last_child = std::uint32_t(nodes_.size());
  }
  greatest_label_ = std::ranges::max(labels_);
}

void SubsetTrie::find_within(ItemSpan row, std::vector<Entry>& found) const {
  if (nodes_.empty()) return;
  if (nodes_.front().entry != no_entry) found.push_back(nodes_.front().entry);
  if (!row.empty()) walk(nodes_.front(), IndexedRow(row, greatest_label_), 0, found);
}

// It looks for the node's children in the row, or for the rest of the row among the children if those are many more.
void SubsetTrie::walk(const Node& node, const IndexedRow& row, std::size_t passed, std::vector<Entry>& found) const {
  constexpr std::size_t steps_of_search = 6;
  const auto enter = [&](std::size_t child, std::size_t now_passed) {
    const Node& below = nodes_[child];
    if (below.entry != no_entry) found.push_back(below.entry);
    if (below.first_child != below.last_child) walk(below, row, now_passed, found);
  };
  const std::size_t children = node.last_child - node.first_child;
  if (children <= steps_of_search * (row.items.size() - passed)) {
    for (std::size_t child = node.first_child; child < node.last_child; ++child) {
      if (const std::uint32_t place = row.place_of(labels_[child]); place != 0) enter(child, place);
    }
    return;
  }
  for (const Item item : row.items.subspan(passed)) {
    const Item* label = near_lower_bound(&labels_[node.first_child], std::ptrdiff_t(children), item);
    ++passed;
    if (*label == item) enter(label - labels_.data(), passed);
  }
}

EffectFinder::EffectFinder(const ItemsetTable& table, const std::vector<bool>& is_editable)
    : trie_of_item_(is_editable.size()) {
  Itemset pivots = {no_item};
  std::vector<std::vector<Entry>> entries(1);
  for (Entry entry = 0; entry < table.size(); ++entry) {
    for (const Item item : table[entry]) {
      if (item >= is_editable.size() || !is_editable[item]) continue;
      if (trie_of_item_[item] == 0) {
        trie_of_item_[item] = std::uint32_t(pivots.size());
        pivots.push_back(item);
        entries.emplace_back();
      }
      entries[trie_of_item_[item]].push_back(entry);
    }
  }
  tries_.resize(pivots.size());
  parallel_for(std::ssize(tries_) - 1, [&](Count task, int /*thread*/) {
    tries_[task + 1] = SubsetTrie(table, entries[task + 1], pivots[task + 1]);
  });
}

void EffectFinder::find_only_in(ItemSpan row, ItemSpan other, Itemset& scratch, std::vector<Entry>& found) const {
  // An itemset with two such items is found under the first alone.
  scratch.assign(row.begin(), row.end());
  auto in_other = other.begin();
  for (const Item item : row) {
    while (in_other != other.end() && *in_other < item) ++in_other;
    if (in_other != other.end() && *in_other == item) continue;
    scratch.erase(std::ranges::find(scratch, item));
    trie_of(item).find_within(scratch, found);
  }
}

std::size_t EffectFinder::bytes() const {
  std::size_t bytes = tries_.size() * sizeof(SubsetTrie) + trie_of_item_.size() * sizeof(std::uint32_t);
  for (const SubsetTrie& trie : tries_) bytes += trie.bytes();
  return bytes;
}

}  // namespace ruleveil::priced
