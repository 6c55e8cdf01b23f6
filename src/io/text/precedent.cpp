#include "io/text/precedent.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "parallel/rows.hpp"

namespace ruleveil::text {
namespace {

// Enough that a sample is never empty in practice, and that added values seldom repeat.
constexpr Count fewest_donors = 64;
constexpr Count most_donors = 1 << 16;
constexpr Count donors_an_addition = 4;
constexpr Count near_donors = 8;

// Some files have sorted transactions among unsorted ones, or sorted but for a few items. Chance seldom gives these.
bool is_mostly_sorted(const std::vector<Entry>& entries) {
  Count rises = 0;
  Count falls = 0;
  Item last = no_item;
  for (const Entry& entry : entries) {
    if (entry.item == no_item) continue;
    if (last != no_item) ++(last <= entry.item ? rises : falls);
    last = entry.item;
  }
  return rises >= 3 + 3 * falls;
}

}  // namespace

Precedent::Precedent(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names,
                     const Partition& release, std::span<const Edit> edits) {
  if (!ranks.any(
          std::any_of(edits.begin(), edits.end(), [](const Edit& edit) { return edit.change == Change::add; }))) {
    return;
  }
  count_additions(ranks, release, edits, names.dictionary().size());
  std::size_t bits = 1;
  const Shape& shape = origin.shape;
  const bool has_lists = shape.lists.split != no_split;
  const bool has_order = has_lists || shape.has_baskets() || shape.layout == Layout::order_lines;
  for (Item item = 0; item < names.dictionary().size() && has_order; ++item) {
    if (!added_.contains(item)) continue;
    added_[item].first_bit = std::exchange(bits, bits + 2 * std::size_t(names.dictionary().size()));
  }
  order_bits_.resize(bits / 64 + 1);
  survey(ranks, origin, names);
  moved_ = fetch_moved_items(ranks, origin, names, release.first_row, edits);
  for (Count order = 0; order < origin.orders.items.size() && !has_lists; ++order) observe(origin.orders.items[order]);
  ranks.bitwise_or(order_bits_);
}

void Precedent::count_additions(const Communicator& ranks, const Partition& release, std::span<const Edit> edits,
                                Item items) {
  std::vector<Count> additions(items);
  std::vector<Count> removals(items);
  std::array<Count, 2> halves{};
  for (const Edit& edit : edits) {
    ++(edit.change == Change::add ? additions : removals)[edit.item];
    const std::uint64_t hash = hash_with(hash_with(0, release.first_row + edit.row), edit.item);
    halves[0] += Count(hash >> 36);
    halves[1] += Count(hash & 0xfffffff);
  }
  for (const std::span<Count> values : {std::span(additions), std::span(removals), std::span<Count>(halves)})
    ranks.sum(values);
  key_ = hash_with(halves[0], halves[1]);
  const std::vector<Count> counts = count_items(ranks, release, items);
  for (Item item = 0; item < items; ++item) {
    if (additions[item] == 0) continue;
    added_[item] = {std::max<Count>(1, counts[item] - additions[item] + removals[item]),
                    std::clamp(donors_an_addition * additions[item], fewest_donors, most_donors)};
  }
}

void Precedent::survey(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names) {
  const std::string mine = visit_rows(ranks, origin, names, [&](RowWalker& walker, ByteWriter& findings) {
    thread_local std::vector<Item> sequence;
    sequence.clear();
    const Count row = origin.first_row + walker.row();
    for (const FoundItem& found : walker.items()) {
      if (origin.shape.has_baskets() || origin.shape.holds_lists(found.cell)) sequence.push_back(found.item);
      const auto added = added_.find(found.item);
      if (added == added_.end()) continue;
      Random random({~key_, std::uint64_t(row), found.item});
      if (Count(random.below(added->second.occurrences)) >= added->second.wanted_donors) continue;
      findings.put(found.item).put(row).put(found.cell).put(donor_text(origin.shape, walker.record(), found));
    }
    observe(sequence);
  });
  const std::string all = ranks.all_gather(mine);
  for (ByteReader reader(all, "a message"); !reader.at_end();) {
    Added& added = added_[reader.get<Item>()];
    added.donors.push_back({reader.get<Count>(), reader.get<std::size_t>(), reader.get<std::string>()});
  }
}

void Precedent::mark(std::size_t bit) {
  const std::atomic_ref word(order_bits_[bit / 64]);
  const std::uint64_t mask = std::uint64_t(1) << (bit % 64);
  if ((word.load(std::memory_order_relaxed) & mask) == 0) word.fetch_or(mask, std::memory_order_relaxed);
}

void Precedent::observe(std::span<const Item> sequence) {
  if (!std::is_sorted(sequence.begin(), sequence.end())) mark(0);
  for (std::size_t place = 0; place < sequence.size(); ++place) {
    const auto added = added_.find(sequence[place]);
    if (added == added_.end()) continue;
    for (std::size_t other = 0; other < sequence.size(); ++other) {
      mark(added->second.first_bit + 2 * std::size_t(sequence[other]) + std::size_t(other > place));
    }
  }
}

std::span<const Donor> Precedent::moved_to(Count global_row, Item item) const {
  const auto found = moved_.find({global_row, item});
  return found == moved_.end() ? std::span<const Donor>() : found->second;
}

const Donor& Precedent::donor_for(Count global_row, Item item) const {
  if (const std::span<const Donor> moved = moved_to(global_row, item); !moved.empty()) return moved.front();
  Random random = random_for(global_row, item);
  return donor(item, random);
}

const Donor& Precedent::donor(Item item, Random& random) const {
  const std::vector<Donor>& donors = added_.at(item).donors;
  return donors.at(random.below(donors.size()));
}

const Donor& Precedent::donor_near(Item item, Count row, Random& random) const {
  const std::vector<Donor>& donors = added_.at(item).donors;
  const Count choices = std::min(near_donors, Count(donors.size()));
  const Count after =
      std::partition_point(donors.begin(), donors.end(), [&](const Donor& donor) { return donor.row < row; }) -
      donors.begin();
  return donors.at(std::clamp<Count>(after - choices / 2, 0, Count(donors.size()) - choices) + random.below(choices));
}

bool Precedent::seen_together(Item added, Item other) const {
  const std::size_t bit = added_.at(added).first_bit + 2 * std::size_t(other);
  return seen(bit) || seen(bit + 1);
}

// A slot lies before the entry of its number. The slots before and after a gap are equally good.
std::vector<std::size_t> Precedent::best_slots(const std::vector<Entry>& entries, Item item) const {
  const std::size_t first_bit = added_.at(item).first_bit;
  std::vector<std::size_t> best{0};
  const bool goes_by_name = !seen(0) || is_mostly_sorted(entries);
  int score = 0;
  int best_score = 0;
  for (std::size_t slot = 1; slot <= entries.size(); ++slot) {
    if (const Item other = entries[slot - 1].item; other != no_item) {
      const std::size_t bit = first_bit + 2 * std::size_t(other);
      score += !goes_by_name ? int(seen(bit)) - int(seen(bit + 1)) : other < item ? 1 : -1;
    }
    if (score > best_score) best.clear();
    if (score >= best_score) best.push_back(slot);
    best_score = std::max(best_score, score);
  }
  return best;
}

std::vector<Entry> Precedent::edited(Count global_row, std::span<const Item> sequence,
                                     std::span<const Edit> edits) const {
  std::vector<Entry> entries;
  for (const Item item : sequence) entries.push_back({removes(edits, item) ? no_item : item, entries.size()});
  for (const Edit& edit : edits) {
    if (edit.change != Change::add) continue;
    const std::vector<std::size_t> slots = best_slots(entries, edit.item);
    Entry* gap = nullptr;
    for (const std::size_t slot : slots) {
      if (slot == entries.size() || entries[slot].item != no_item) continue;
      // Items that never meet may be values of one column.
      if (gap == nullptr || !seen_together(edit.item, sequence[entries[slot].place])) gap = &entries[slot];
    }
    if (gap != nullptr) {
      *gap = {edit.item, gap->place, true};
    } else {
      const std::size_t slot = slots[Random({key_, std::uint64_t(global_row), edit.item, 0}).below(slots.size())];
      entries.insert(entries.begin() + Count(slot), {edit.item, no_place, true});
    }
  }
  return entries;
}

bool removes(std::span<const Edit> edits, Item item) {
  return std::any_of(edits.begin(), edits.end(),
                     [item](const Edit& edit) { return edit.item == item && edit.change == Change::remove; });
}

}  // namespace ruleveil::text
