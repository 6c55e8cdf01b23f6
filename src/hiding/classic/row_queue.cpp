#include "hiding/classic/row_queue.hpp"

#include <algorithm>
#include <utility>

#include "hiding/bounds.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::classic {
namespace {

constexpr Count rows_per_task = 4096;

// Copies of the rows at these places, which must be the same on all ranks.
std::vector<Nominee> fetch_rows(const Draft& draft, std::vector<Place> places) {
  std::ranges::sort(places, {}, &Place::number);
  const Partition& rows = draft.problem.data.rows;
  std::vector<Item> mine;
  for (const Place& place : places) {
    if (place.number < rows.first_row || place.number >= rows.first_row + rows.size()) continue;
    const ItemSpan row = draft.local_row(place.number - rows.first_row);
    mine.push_back(Item(row.size()));
    mine.insert(mine.end(), row.begin(), row.end());
  }
  const std::vector<Item> all = draft.ranks.all_gather(mine);
  std::vector<Nominee> nominees;
  auto length = all.begin();
  for (const Place& place : places) {
    const auto end = length + 1 + *length;
    nominees.push_back({place, {place.number, Itemset(length + 1, end)}});
    length = end;
  }
  std::ranges::sort(nominees, {}, &Nominee::place);
  return nominees;
}

// Works through one batch for as long as no row outside it can come first.
void edit_batch(std::vector<Nominee> batch, const Ranking& ranking, const std::function<void(SharedRow&)>& edit,
                const std::function<bool()>& done) {
  const bool has_all_rows = Count(batch.size()) < RowQueue::largest_batch;
  const Place last = batch.back().place;
  const auto later = [](const Nominee& first, const Nominee& second) { return first.place > second.place; };
  // A sorted batch is a heap already.
  while (!batch.empty() && !done()) {
    std::pop_heap(batch.begin(), batch.end(), later);
    Nominee& first = batch.back();
    std::optional<RowKey> key = ranking(first.row.items, first.row.number);
    if (key == first.place.key) {
      edit(first.row);
      key = ranking(first.row.items, first.row.number);
    }
    if (key && (has_all_rows || Place{*key, first.row.number} <= last)) {
      first.place.key = *key;
      std::push_heap(batch.begin(), batch.end(), later);
    } else {
      batch.pop_back();
    }
  }
}

}  // namespace

RowQueue::RowQueue(const Draft& draft, Ranking ranking) : draft_(draft), ranking_(std::move(ranking)) {
  const Partition& rows = draft.problem.data.rows;
  rank_all(rows.size(), [&](Count row) { return rows.first_row + row; });
}

Count RowQueue::size() const { return draft_.ranks.sum(Count(heap_.size() + nominated_.size())); }

std::vector<Nominee> RowQueue::best(Count limit) {
  check_deadline(draft_.ranks, draft_.problem);
  limit = std::min(limit, largest_batch);
  nominate(limit);
  std::vector<Place> places = draft_.ranks.all_gather(nominated_);
  if (Count(places.size()) > limit) {
    std::nth_element(places.begin(), places.begin() + limit, places.end());
    places.resize(limit);
  }
  return fetch_rows(draft_, std::move(places));
}

void RowQueue::rerank() {
  std::vector<Place> known = std::exchange(heap_, {});
  known.insert(known.end(), nominated_.begin(), nominated_.end());
  nominated_.clear();
  rank_all(Count(known.size()), [&](Count index) { return known[index].number; });
}

bool RowQueue::edit_until(const std::function<void(SharedRow&)>& edit, const std::function<bool()>& done) {
  while (!done()) {
    std::vector<Nominee> batch = best(largest_batch);
    if (batch.empty()) return false;
    edit_batch(std::move(batch), ranking_, edit, done);
  }
  return true;
}

std::optional<Place> RowQueue::place_of(Count number) const {
  const auto key = ranking_(draft_.local_row(number - draft_.problem.data.rows.first_row), number);
  return key ? std::optional(Place{*key, number}) : std::nullopt;
}

void RowQueue::rank_all(Count rows, const std::function<Count(Count)>& number_of) {
  std::vector<std::vector<Place>> by_thread(thread_count());
  parallel_blocks(rows, rows_per_task, [&](Count begin, Count end, int thread) {
    for (Count index = begin; index < end; ++index) {
      if (const auto place = place_of(number_of(index))) by_thread[thread].push_back(*place);
    }
  });
  for (const auto& places : by_thread) heap_.insert(heap_.end(), places.begin(), places.end());
  std::make_heap(heap_.begin(), heap_.end(), std::greater<>());
}

// A stored key is a lower bound, so a row whose key has not grown by the time it reaches the top is truly first.
void RowQueue::nominate(Count limit) {
  const auto push = [&](const std::optional<Place>& place) {
    if (!place) return;
    heap_.push_back(*place);
    std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
  };
  for (const Place& place : std::exchange(nominated_, {})) push(place_of(place.number));
  while (!heap_.empty() && Count(nominated_.size()) < limit) {
    std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
    const Place stored = heap_.back();
    heap_.pop_back();
    const auto current = place_of(stored.number);
    if (current == stored) {
      nominated_.push_back(stored);
    } else {
      push(current);
    }
  }
}

}  // namespace ruleveil::classic
