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

}  // namespace

Precedent::Precedent(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names,
                     const Partition& release, std::span<const Edit> edits) {
  if (!ranks.any(
          std::any_of(edits.begin(), edits.end(), [](const Edit& edit) { return edit.change == Change::add; }))) {
    return;
  }
  count_additions(ranks, release, edits, names.dictionary().size());
  std::size_t bits = 1;
  for (Item item = 0; item < names.dictionary().size() && !origin.shape.is_table(); ++item) {
    if (!added_.contains(item) || origin.shape.layout == Layout::onehot) continue;
    added_[item].first_bit = std::exchange(bits, bits + 2 * std::size_t(names.dictionary().size()));
  }
  order_bits_.resize(bits / 64 + 1);
  survey(ranks, origin, names);
  for (Count order = 0; order < origin.orders.items.size(); ++order) observe(origin.orders.items[order]);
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
      sequence.push_back(found.item);
      const auto added = added_.find(found.item);
      if (added == added_.end()) continue;
      Random random({~key_, std::uint64_t(row), found.item});
      if (Count(random.below(added->second.occurrences)) >= added->second.wanted_donors) continue;
      const Record& record = walker.record();
      const bool whole_line = origin.shape.layout == Layout::order_lines;
      findings.put(found.item)
          .put(row)
          .put(found.cell)
          .put(std::string(whole_line ? record.raw : record.cells[found.cell].raw));
    }
    if (origin.shape.has_baskets()) observe(sequence);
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

const Donor& Precedent::donor(Item item, Random& random) const {
  const std::vector<Donor>& donors = added_.at(item).donors;
  return donors.at(random.below(donors.size()));
}

std::size_t Precedent::place(std::span<const Item> sequence, Item item, Random& random) const {
  if (!seen(0)) return std::lower_bound(sequence.begin(), sequence.end(), item) - sequence.begin();
  const std::size_t first_bit = added_.at(item).first_bit;
  std::vector<std::size_t> best{0};
  int score = 0;
  int best_score = 0;
  for (std::size_t slot = 1; slot <= sequence.size(); ++slot) {
    const std::size_t bit = first_bit + 2 * std::size_t(sequence[slot - 1]);
    score += int(seen(bit)) - int(seen(bit + 1));
    if (score > best_score) best.clear();
    if (score >= best_score) best.push_back(slot);
    best_score = std::max(best_score, score);
  }
  return best[random.below(best.size())];
}

}  // namespace ruleveil::text
