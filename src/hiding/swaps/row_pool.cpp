#include "hiding/swaps/row_pool.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/random.hpp"
#include "parallel/collect.hpp"
#include "parallel/sums.hpp"

namespace ruleveil::swaps {
namespace {

void append_rows(std::string_view packed, RowPool& pool) {
  for (ByteReader reader(packed, "a message"); !reader.at_end();) {
    pool.numbers.push_back(reader.get<Count>());
    pool.groups.push_back(reader.get<std::uint64_t>());
    pool.markers.push_back(reader.get<Item>());
    pool.rows.append(reader.get<Itemset>());
  }
}

template <class Value>
std::vector<Value> joined(const std::vector<std::vector<Value>>& parts) {
  std::vector<Value> all;
  for (const std::vector<Value>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

// An edit whose `move` is a key of its item and group gets the number of its move instead, or zero if none is left.
void pair_in_order(std::vector<Edit>& edits) {
  std::ranges::sort(edits, {}, [](const Edit& edit) { return std::tuple(edit.move, edit.change, edit.row); });
  for (auto begin = edits.begin(); begin != edits.end();) {
    const std::uint64_t key = begin->move;
    const auto end = std::find_if(begin, edits.end(), [&](const Edit& edit) { return edit.move != key; });
    const auto additions = std::find_if(begin, end, [](const Edit& edit) { return edit.change == Change::add; });
    std::for_each(begin, end, [](Edit& edit) { edit.move = 0; });
    for (Count pair = 0; pair < std::min(additions - begin, end - additions); ++pair) {
      begin[pair].move = additions[pair].move = hash_with(key, pair) | 1;
    }
    begin = end;
  }
}

}  // namespace

void Effect::find(const priced::Ledger& ledger, ItemSpan before, ItemSpan after, Item marker) {
  thread_local std::array<Itemset, 3> scratch;
  if (marker != no_item) {
    before = scratch[0] = united(before, {&marker, 1});
    after = scratch[1] = united(after, {&marker, 1});
  }
  lowered.clear();
  raised.clear();
  ledger.effects.find_only_in(before, after, scratch[2], lowered);
  ledger.effects.find_only_in(after, before, scratch[2], raised);
}

OwnRows::OwnRows(const Communicator& ranks, const HidingProblem& problem, const priced::Ledger& ledger)
    : ranks_(ranks),
      problem_(problem),
      ledger_(ledger),
      rows_(problem.data.rows),
      counts_(ledger.itemsets.counts),
      owners_(ranks, problem.data.rows.first_row) {}

std::uint64_t OwnRows::group_of(Count row) const {
  const auto& within = problem_.request.within;
  return within ? (*within)[row] : 0;
}

void OwnRows::put_row(Count row, ByteWriter& packed) const {
  packed.put(rows_.original().first_row + row).put(group_of(row)).put(ledger_.lengths.marker_of(rows_.original()[row]));
  packed.put(Itemset(rows_[row].begin(), rows_[row].end()));
}

RowPool OwnRows::gather(const std::function<bool(Count, ItemSpan)>& is_taken) const {
  const Partition& original = rows_.original();
  const auto mine = parallel_collect<char>(original.size(), 1 << 13, [&](Count begin, Count end, auto& bytes) {
    ByteWriter packed;
    for (Count row = begin; row < end; ++row) {
      if (is_taken(original.first_row + row, rows_[row])) put_row(row, packed);
    }
    bytes.insert(bytes.end(), packed.bytes().begin(), packed.bytes().end());
  });
  const std::vector<char> all = ranks_.all_gather(mine);
  RowPool pool;
  append_rows({all.data(), all.size()}, pool);
  return pool;
}

void OwnRows::edit(const std::vector<Edit>& edits) {
  std::vector<std::vector<Edit>> outgoing(ranks_.size());
  for (const Edit& edit : edits) outgoing[owners_.of(edit.row)].push_back(edit);
  const std::vector<Edit> own = [&] {
    std::vector<Edit> arrived = joined(ranks_.exchange(std::move(outgoing)));
    std::ranges::sort(arrived);
    return arrived;
  }();
  const Partition& original = rows_.original();
  std::vector<std::vector<Count>> changes(thread_count(), std::vector<Count>(counts_.size()));
  parallel_blocks(original.size(), 1 << 11, [&](Count begin, Count end, int thread) {
    Effect effect;
    auto edit = std::ranges::lower_bound(own, original.first_row + begin, {}, &Edit::row);
    while (edit != own.end() && edit->row < original.first_row + end) {
      const Count row = edit->row - original.first_row;
      Itemset& items = rows_.edit(row);
      const Itemset before = items;
      for (; edit != own.end() && edit->row == original.first_row + row; ++edit) {
        items = edit->change == Change::add ? united(items, {&edit->item, 1}) : without(items, {&edit->item, 1});
      }
      effect.find(ledger_, before, items, ledger_.lengths.marker_of(original[row]));
      for (const priced::Entry entry : effect.lowered) --changes[thread][entry];
      for (const priced::Entry entry : effect.raised) ++changes[thread][entry];
    }
  });
  std::ranges::transform(counts_, sum_over_threads_and_ranks(ranks_, std::move(changes)), counts_.begin(),
                         std::plus<>());
}

// Each run of `pools` rows gives one to every pool. A wave has a pool for each thread, which bounds the rows in
// transit.
void OwnRows::edit_in_pools(Count pools, std::uint64_t key, const PoolWork& work) {
  const Partition& original = rows_.original();
  const Count of_rank = ranks_.maximum(Count(thread_count()));
  std::vector<Edit> edits;
  for (Count first = 0; first < pools; first += of_rank * ranks_.size()) {
    const Count in_wave = std::min(pools - first, of_rank * ranks_.size());
    std::vector<ByteWriter> packed(in_wave);
    parallel_for(in_wave, [&](Count place, int) {
      for (Count run = original.first_row / pools; run * pools < original.first_row + original.size(); ++run) {
        const auto turn = Count(hash_with(key, run) % std::uint64_t(pools));
        const Count row = run * pools + (first + place + turn) % pools - original.first_row;
        if (row >= 0 && row < original.size()) put_row(row, packed[place]);
      }
    });
    std::vector<std::string> outgoing(ranks_.size());
    for (Count place = 0; place < in_wave; ++place) {
      outgoing[place % ranks_.size()] += ByteWriter().put(std::exchange(packed[place], {}).bytes()).bytes();
    }
    std::vector<std::vector<std::string>> parts((in_wave + ranks_.size() - 1 - ranks_.rank()) / ranks_.size());
    for (const std::string& message : ranks_.exchange(std::move(outgoing))) {
      ByteReader reader(message, "a message");
      for (std::vector<std::string>& of_pool : parts) of_pool.push_back(reader.get<std::string>());
    }
    std::vector<std::vector<Edit>> results(parts.size());
    ranks_.agree([&] {
      parallel_for(std::ssize(parts), [&](Count place, int) {
        RowPool pool;
        for (const std::string& part : std::exchange(parts[place], {})) append_rows(part, pool);
        results[place] = work(pool, hash_with(~key, first + place * ranks_.size() + ranks_.rank()));
      });
    });
    for (const std::vector<Edit>& result : results) edits.insert(edits.end(), result.begin(), result.end());
  }
  edit(edits);
}

std::vector<Edit> OwnRows::all_edits(bool are_moves) const {
  std::vector<Edit> edits = rows_.edits();
  if (!are_moves) return edits;
  const Count first_row = rows_.original().first_row;
  std::vector<std::vector<Edit>> outgoing(ranks_.size());
  for (const Edit& edit : edits) {
    const std::uint64_t key = hash_with(group_of(edit.row), edit.item);
    outgoing[key % outgoing.size()].push_back({first_row + edit.row, edit.item, edit.change, key});
  }
  edits = joined(ranks_.exchange(std::move(outgoing)));
  pair_in_order(edits);
  std::vector<std::vector<Edit>> returning(ranks_.size());
  for (const Edit& edit : edits) returning[owners_.of(edit.row)].push_back(edit);
  edits = joined(ranks_.exchange(std::move(returning)));
  for (Edit& edit : edits) edit.row -= first_row;
  return edits;
}

}  // namespace ruleveil::swaps
