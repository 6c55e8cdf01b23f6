#include "hiding/row_changes.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "hiding/renumbering.hpp"
#include "hiding/unknowns.hpp"
#include "parallel/row_owners.hpp"
#include "parallel/rows.hpp"
#include "parallel/send_rows.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

constexpr Count rows_per_task = 1 << 13;
constexpr Count rows_per_round = 1 << 18;  // bounds the copies in transit

struct ChangeCounts {
  explicit ChangeCounts(Item items, ItemSpan marks = {}) : unknown_marks(marks), removed(items), added(items) {}

  void compare(ItemSpan before, ItemSpan after) {
    if (std::ranges::equal(before, after)) return;
    ++rows_changed;
    for (const Item item : without(before, after)) {
      ++removed[item];
      blocked += Count(!unknown_marks.empty() && contains(after, unknown_marks[item]));
    }
    for (const Item item : without(after, before)) ++added[item];
  }

  ItemSpan unknown_marks;
  std::vector<Count> removed;
  std::vector<Count> added;
  Count rows_changed = 0;
  Count blocked = 0;
};

// For each item, the one that marks it as unknown, or else one past the last.
std::vector<Item> unknown_marks(const Dictionary& names, const Dictionary& original) {
  std::vector<Item> marks;
  for (const std::string& name : names.names()) {
    const bool may_be_marked = original.find(name) && !original.find(unknown_name(name));
    marks.push_back(may_be_marked ? names.find(unknown_name(name)).value_or(names.size()) : names.size());
  }
  return marks;
}

RowChanges summed(const Communicator& ranks, std::vector<ChangeCounts> by_thread, const Dictionary& dictionary) {
  ChangeCounts& total = by_thread.front();
  for (const ChangeCounts& part : std::span(by_thread).subspan(1)) {
    std::ranges::transform(total.removed, part.removed, total.removed.begin(), std::plus());
    std::ranges::transform(total.added, part.added, total.added.begin(), std::plus());
    total.rows_changed += part.rows_changed;
    total.blocked += part.blocked;
  }
  ranks.sum(total.removed);
  ranks.sum(total.added);
  RowChanges changes{.rows_changed = ranks.sum(total.rows_changed), .blocked = ranks.sum(total.blocked)};
  for (const Item mark : total.unknown_marks) changes.unknowns += mark < dictionary.size() ? total.added[mark] : 0;
  for (Item item = 0; item < dictionary.size(); ++item) {
    if (total.removed[item] + total.added[item] == 0) continue;
    changes.items.push_back({dictionary.name(item), total.removed[item], total.added[item]});
    changes.removed += total.removed[item];
    changes.added += total.added[item];
  }
  std::ranges::stable_sort(changes.items, std::greater(),
                           [](const EditedItem& item) { return item.removed + item.added; });
  return changes;
}

// Sets the items that stayed in their rows beside those that would in shuffled rows, and the most that could.
bool agrees_by_chance_alone(const Communicator& ranks, const Database& data, const RowChanges& changes) {
  constexpr double least_evidence = 30;  // items
  constexpr double share_of_chance = 0.1;
  const std::vector<Count> before = count_items(ranks, data.rows, data.dictionary.size());
  std::vector<Count> stayed = before;
  std::vector<Count> after = before;
  for (const EditedItem& change : changes.items) {
    const auto item = data.dictionary.find(change.name);
    if (!item) continue;
    stayed[*item] -= change.removed;
    after[*item] += change.added - change.removed;
  }
  double seen = 0;
  double most = 0;
  for (Item item = 0; item < before.size(); ++item) {
    const double by_chance =
        double(before[item]) * double(after[item]) / double(std::max<Count>(1, data.rows.total_rows));
    seen += double(stayed[item]) - by_chance;
    most += double(std::min(before[item], after[item])) - by_chance;
  }
  return most >= least_evidence && seen < share_of_chance * most;
}

// Visits, renumbered, those of the global rows `first` to `last` - 1 that are local.
void for_rows_between(Count first, Count last, const Partition& rows, const Renumbering& renumbering,
                      const std::function<void(Count position, ItemSpan row, int thread)>& visit) {
  first = std::max(first, rows.first_row);
  last = std::min(last, rows.first_row + rows.size());
  parallel_blocks(std::max<Count>(0, last - first), rows_per_task, [&](Count begin, Count end, int thread) {
    Itemset row;
    for (Count position = first + begin; position < first + end; ++position) {
      const ItemSpan stored = rows[position - rows.first_row];
      row.assign(stored.begin(), stored.end());
      renumbering.apply(row);
      visit(position, row, thread);
    }
  });
}

}  // namespace

RowChanges compare_rows(const Communicator& ranks, const Database& data, const Database& release) {
  const Dictionary names = joined(data.dictionary, release.dictionary);
  const Renumbering from_data(data.dictionary, names);
  const Renumbering from_release(release.dictionary, names);
  const RowOwners owners(ranks, data.rows.first_row);
  const auto marks = names == data.dictionary ? std::vector<Item>() : unknown_marks(names, data.dictionary);
  std::vector<ChangeCounts> counts(thread_count(), ChangeCounts(names.size(), marks));

  const std::vector<Count> first_rows = ranks.all_gather(std::vector{release.rows.first_row});
  const Count most_rows = ranks.maximum(release.rows.size());
  for (Count begin = 0; begin < most_rows; begin += rows_per_round) {
    const auto owner_of = [&](Count row) {
      const Count number = release.rows.first_row + begin + row;
      return number < data.rows.total_rows ? owners.of(number) : no_owner;
    };
    auto arrived = send_rows<Item>(ranks, std::min(rows_per_round, release.rows.size() - begin), owner_of,
                                   [&](Count row) { return release.rows[begin + row]; });
    from_release.apply(arrived.values);
    for (int sender = 0; sender < ranks.size(); ++sender) {
      const Count first = std::max(first_rows[sender] + begin, data.rows.first_row);
      const Count place = arrived.first_of_sender[sender];
      for_rows_between(first, first + arrived.first_of_sender[sender + 1] - place, data.rows, from_data,
                       [&](Count position, ItemSpan row, int thread) {
                         counts[thread].compare(row, arrived[place + position - first]);
                       });
    }
  }
  for_rows_between(release.rows.total_rows, data.rows.total_rows, data.rows, from_data,
                   [&](Count, ItemSpan row, int thread) { counts[thread].compare(row, {}); });
  for_rows_between(data.rows.total_rows, release.rows.total_rows, release.rows, from_release,
                   [&](Count, ItemSpan row, int thread) { counts[thread].compare({}, row); });
  RowChanges changes = summed(ranks, std::move(counts), names);
  changes.is_reordered = agrees_by_chance_alone(ranks, data, changes);
  return changes;
}

RowChanges changes_made_by(const Communicator& ranks, std::vector<Edit> edits, const Dictionary& dictionary) {
  std::ranges::sort(edits);
  ChangeCounts counts(dictionary.size());
  for (auto edit = edits.begin(); edit != edits.end();) {
    Itemset removed;
    Itemset added;
    for (const Count row = edit->row; edit != edits.end() && edit->row == row; ++edit) {
      (edit->change == Change::remove ? removed : added).push_back(edit->item);
    }
    counts.compare(removed, added);
  }
  return summed(ranks, {counts}, dictionary);
}

ContentDigest digest_of(const Communicator& ranks, const Database& database) {
  using Hash = decltype(ContentDigest::hash);
  std::vector<Hash> of_name;
  for (const std::string& name : database.dictionary.names()) {
    Hash& hash = of_name.emplace_back(Hash{1, 2});
    for (const char byte : name) hash = {hash_with(hash[0], byte), hash_with(hash[1], ~byte)};
  }
  // Sums do not depend on who adds which part.
  const auto add = [](Hash& sum, const Hash& term) { sum = {sum[0] + term[0], sum[1] + term[1]}; };
  const Partition& rows = database.rows;
  std::vector<Hash> by_thread(thread_count());
  parallel_blocks(rows.size(), rows_per_task, [&](Count begin, Count end, int thread) {
    Hash block{};
    for (Count row = begin; row < end; ++row) {
      Hash names{};
      for (const Item item : rows[row]) add(names, of_name[item]);
      add(block, {hash_with(names[0], rows.first_row + row), hash_with(names[1], rows.first_row + row)});
    }
    add(by_thread[thread], block);
  });
  ContentDigest digest{.rows = rows.total_rows};
  for (const Hash& part : ranks.all_gather(by_thread)) add(digest.hash, part);
  return digest;
}

}  // namespace ruleveil
