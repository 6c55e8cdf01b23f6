#include "mining/itemset_tree.hpp"

#include <algorithm>
#include <bit>

#include "parallel/huge_pages.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::mining {
namespace {

constexpr Count piece_size = 8192;

// The items on a path of the search, ascending.
class Path {
 public:
  void take(const Step& step) {
    if (entries_.size() <= step.depth + 1) entries_.resize(step.depth + 2);
    // One pass without branches drops the steps that were left and finds the new item's place.
    std::size_t kept = 0;
    std::size_t place = 0;
    Count choices = 0;
    for (std::size_t old = 0; old < length_; ++old) {
      const Entry entry = entries_[old];
      const bool stays = entry.depth < step.depth;
      entries_[kept] = entry;
      kept += stays;
      place += stays & (entry.item < step.item);
      choices |= entry.choice & -Count(stays);
    }
    for (std::size_t moved = kept; moved > place; --moved) entries_[moved] = entries_[moved - 1];
    entries_[place] = {step.item, step.depth, step.count == 0 ? choices + 1 : 0};
    length_ = kept + 1;
    members_ = choices + 1;
  }

  // Of the family, after a counted step.
  Count members() const { return members_; }

  // Each bit of `member` picks a perfect extension. It may write one item past the end that it returns.
  Item* spell(Count member, Item* items) const {
    for (const Entry& entry : std::span(entries_.data(), length_)) {
      *items = entry.item;
      items += (entry.choice & ~member) == 0;
    }
    return items;
  }

  // For the last of a piece, since another thread writes what follows.
  Item* spell_exactly(Count member, Item* items) const {
    Itemset spelled(length_);
    return std::copy(spelled.data(), spell(member, spelled.data()), items);
  }

 private:
  struct Entry {
    Item item = 0;
    std::uint32_t depth = 0;
    Count choice = 0;  // the bit that picks it, or none if it is always there
  };
  std::vector<Entry> entries_;
  std::size_t length_ = 0;
  Count members_ = 0;
};

// The items in the first `members` members of a family with so many items that are always there.
Count items_in_members(Count members, Count required) {
  Count items = members * required;
  for (Count bit = 1; bit < members; bit *= 2) {
    items += members / (2 * bit) * bit + std::max<Count>(0, members % (2 * bit) - bit);
  }
  return items;
}

Count table_bytes(Count itemsets, Count items) {
  constexpr Count index_bytes = 4 * sizeof(std::uint32_t);  // nearly every user builds an ItemsetIndex
  return itemsets * Count(2 * sizeof(Count) + index_bytes) + items * Count(sizeof(Item));
}

}  // namespace

ItemsetTable family_unions(const Branches& branches, const MiningLimits& limits) {
  Count itemsets = 0;
  Count items = 0;
  for (const auto& branch : branches) {
    for (const Step& step : branch) {
      itemsets += step.count > 0;
      items += step.count > 0 ? step.depth + 1 : 0;
    }
  }
  constexpr Count listed_bytes = 16;  // to find the closed ones, each is listed under all its items
  limits.check_memory(table_bytes(itemsets, items) + items * listed_bytes);
  ItemsetTable table;
  table.items.reserve(items);
  Itemset path;
  for (const auto& branch : branches) {
    for (const Step& step : branch) {
      path.resize(step.depth);
      path.push_back(step.item);
      if (step.count == 0) continue;
      table.append(path, step.count);
      std::sort(table.items.end() - Count(path.size()), table.items.end());
    }
  }
  return table;
}

ItemsetTree::ItemsetTree(Branches branches) : branches_(std::move(branches)) {
  std::vector<Step> path;
  std::vector<int> choices = {0};  // the perfect extensions on the path, by depth
  for (std::size_t branch = 0; branch < branches_.size(); ++branch) {
    for (std::size_t place = 0; place < branches_[branch].size(); ++place) {
      const Step& step = branches_[branch][place];
      if (path.size() <= step.depth) {
        path.emplace_back();
        choices.emplace_back();
      }
      path[step.depth] = step;
      const int optional = choices[step.depth + 1] = choices[step.depth] + (step.count == 0);
      if (step.count == 0) continue;
      const Count members = Count{1} << optional;
      const Count required = step.depth + 1 - optional;
      for (Count member = pieces() * piece_size - size_; member < members; member += piece_size) {
        bookmarks_.push_back({branch, place, std::vector(path.begin(), path.begin() + step.depth), member,
                              items_ + items_in_members(member, required)});
      }
      size_ += members;
      items_ += members * required + members / 2 * optional;
    }
  }
}

void ItemsetTree::spell(Count piece, Count first_itemset, Count first_item, ItemsetTable& itemsets) const {
  const Bookmark& start = bookmarks_[piece];
  Path path;
  for (const Step& step : start.path) path.take(step);
  Count index = first_itemset;
  const Count end = index + std::min(piece_size, size_ - piece * piece_size);
  Item* items = itemsets.items.data() + first_item;
  Count member = start.member;
  for (std::size_t branch = start.branch, place = start.step; index < end; ++branch, place = 0) {
    for (; place < branches_[branch].size() && index < end; ++place) {
      const Step step = branches_[branch][place];
      path.take(step);
      if (step.count == 0) continue;
      for (; member < path.members() && index < end; ++member) {
        items = index + 1 < end ? path.spell(member, items) : path.spell_exactly(member, items);
        itemsets.counts[index] = step.count;
        itemsets.offsets[++index] = items - itemsets.items.data();
      }
      member = 0;
    }
  }
}

void ItemsetTree::expand(Count piece, ItemsetTable& itemsets) const {
  itemsets.counts.resize(std::min(piece_size, size_ - piece * piece_size));
  itemsets.offsets.resize(itemsets.counts.size() + 1);
  itemsets.items.resize(items_before(piece + 1) - items_before(piece));
  spell(piece, 0, 0, itemsets);
}

ItemsetTable ItemsetTree::table(const MiningLimits& limits) const {
  limits.check_memory(table_bytes(size_, items_));
  ItemsetTable itemsets;
  resize_on_huge_pages(itemsets.counts, size_);
  resize_on_huge_pages(itemsets.offsets, size_ + 1);
  resize_on_huge_pages(itemsets.items, items_);
  parallel_for(pieces(), [&](Count piece, int) { spell(piece, piece * piece_size, items_before(piece), itemsets); });
  return itemsets;
}

}  // namespace ruleveil::mining
