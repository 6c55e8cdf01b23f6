#include "confidential/grouping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace ruleveil::confidential {
namespace {

// One for each group that a local row holds whole.
std::vector<Count> held_groups(const Partition& rows, std::size_t item_count, const Groups& groups) {
  std::vector<std::uint32_t> group_of(item_count);
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const Item item : groups[group]) group_of[item] = std::uint32_t(group);
  }
  std::vector<Count> held(groups.size());
  std::vector<std::size_t> members_seen(groups.size());
  for (Count row = 0; row < rows.size(); ++row) {
    for (const Item item : rows[row]) {
      if (++members_seen[group_of[item]] == groups[group_of[item]].size()) held[group_of[item]] = 1;
    }
    for (const Item item : rows[row]) members_seen[group_of[item]] = 0;
  }
  return held;
}

Itemset replaced(Itemset group, Item leaving, Item entering) {
  std::ranges::replace(group, leaving, entering);
  normalize(group);
  return group;
}

class Swapper {
 public:
  Swapper(const Communicator& ranks, const Partition& rows, std::span<const Count> counts, Groups& groups)
      : ranks_(ranks), rows_(rows), counts_(counts), groups_(groups), rows_of_(counts.size()) {
    const std::size_t shortest = std::ranges::min(groups, {}, &Itemset::size).size();
    for (Count row = 0; row < rows.size(); ++row) {
      if (rows[row].size() < shortest) continue;
      for (const Item item : rows[row]) rows_of_[item].push_back(row);
    }
  }

  bool is_held(const Itemset& group) const {
    return ranks_.any(
        std::ranges::any_of(rows_to_try(group), [&](Count row) { return contains_all(rows_[row], group); }));
  }

  // Makes a group robust and keeps the earlier ones so. Returns the group that it swapped with.
  std::size_t mend(std::size_t group) {
    Itemset members = groups_[group];
    std::ranges::stable_sort(members, {}, [&](Item item) { return counts_[item]; });
    const std::vector<std::uint64_t> useless = useless_partners(groups_[group], members);
    for (std::size_t distance = 1; distance < groups_.size(); ++distance) {
      if (group + distance < groups_.size() && try_swaps(group, group + distance, members, useless)) {
        return group + distance;
      }
      if (distance <= group && try_swaps(group, group - distance, members, useless)) return group - distance;
    }
    throw input_error(fmt::format(
        "the rows are too dense for groups of {} items: one row holds a whole group, and no swap of items prevents it; "
        "try a larger -k, up to half the number of items ({})",
        members.size(), counts_.size() / 2));
  }

 private:
  const std::vector<Count>& rows_to_try(const Itemset& items) const {
    return rows_of_[std::ranges::min(items, {}, [&](Item item) { return rows_of_[item].size(); })];
  }

  std::size_t words() const { return (counts_.size() + 63) / 64; }

  // For each member, a bit for every item that some row holds together with all the other members.
  std::vector<std::uint64_t> useless_partners(const Itemset& group, const Itemset& members) const {
    std::vector<std::uint64_t> bits(members.size() * words());
    for (std::size_t member = 0; member < members.size(); ++member) {
      const Itemset others = without(group, {&members[member], 1});
      for (const Count row : rows_to_try(others)) {
        if (!contains_all(rows_[row], others)) continue;
        for (const Item item : rows_[row]) bits[member * words() + item / 64] |= std::uint64_t(1) << (item % 64);
      }
    }
    ranks_.bitwise_or(bits);
    return bits;
  }

  bool try_swaps(std::size_t group, std::size_t other, const Itemset& members,
                 const std::vector<std::uint64_t>& useless) {
    for (std::size_t member = 0; member < members.size(); ++member) {
      const Item leaving = members[member];
      Itemset partners;
      for (const Item item : groups_[other]) {
        if ((useless[member * words() + item / 64] >> (item % 64) & 1) == 0) partners.push_back(item);
      }
      std::ranges::stable_sort(partners, {}, [&](Item item) { return std::abs(counts_[item] - counts_[leaving]); });
      for (const Item partner : partners) {
        Itemset changed = replaced(groups_[other], partner, leaving);
        if (other < group && is_held(changed)) continue;
        groups_[other] = std::move(changed);
        groups_[group] = replaced(groups_[group], leaving, partner);
        return true;
      }
    }
    return false;
  }

  const Communicator& ranks_;
  const Partition& rows_;
  std::span<const Count> counts_;
  Groups& groups_;
  std::vector<std::vector<Count>> rows_of_;  // only rows long enough to hold a group
};

}  // namespace

void group_new_items(std::span<const Count> counts, Count least_size, Groups& groups) {
  if (Count(counts.size()) < least_size) {
    throw input_error(
        fmt::format("-k {} needs at least that many items, but the data has {}; lower -k", least_size, counts.size()));
  }
  Item grouped = 0;
  for (const Itemset& group : groups) grouped += Item(group.size());
  std::vector<Item> items(counts.size() - grouped);
  std::iota(items.begin(), items.end(), grouped);
  std::ranges::stable_sort(items, std::greater(), [&](Item item) { return counts[item]; });
  for (Count place = 0; place < Count(items.size()); ++place) {
    if (place % least_size == 0 && place + least_size <= Count(items.size())) groups.emplace_back();
    groups.back().push_back(items[place]);
  }
  for (Itemset& group : groups) normalize(group);
}

void make_robust(const Communicator& ranks, const Partition& rows, std::span<const Count> counts, Groups& groups) {
  std::vector<Count> suspect = held_groups(rows, counts.size(), groups);
  ranks.maximum(suspect);
  if (std::ranges::count(suspect, 1) == 0) return;
  Swapper swapper(ranks, rows, counts, groups);
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (suspect[group] != 0 && swapper.is_held(groups[group])) suspect[swapper.mend(group)] = 1;
  }
}

}  // namespace ruleveil::confidential
