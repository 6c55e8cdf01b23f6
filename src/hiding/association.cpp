#include "hiding/association.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "hiding/row_classes.hpp"
#include "parallel/sums.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

using Cell = TieCounts::Cell;

// Some itemsets, found by their items.
struct Sides {
  explicit Sides(Item item_count) : with_item(item_count + 1) {}

  void add(ItemSpan side) {
    for (const Item item : side) with_item[item].push_back(std::uint32_t(sizes.size()));
    sizes.push_back(std::ssize(side));
  }

  std::vector<std::vector<std::uint32_t>> with_item;
  std::vector<Count> sizes;
};

// How many items of each side a row holds.
struct Overlaps {
  void find(const Sides& sides, ItemSpan row, const std::vector<bool>& is_cell) {
    items.resize(sides.sizes.size());
    plain_items.resize(items.size());
    for (const std::uint32_t side : touched) items[side] = plain_items[side] = 0;
    touched.clear();
    for (const Item item : row) {
      for (const std::uint32_t side : sides.with_item[item]) {
        if (items[side]++ == 0) touched.push_back(side);
        plain_items[side] += Count(!is_cell[item]);
      }
    }
  }

  std::vector<Count> items;
  std::vector<Count> plain_items;
  std::vector<std::uint32_t> touched;
};

// A row is counted as if it had no item of any tie, and corrected for each antecedent and each consequent that it
// touches. So its cost follows its own items, not the number of ties.
class TieCounter {
 public:
  TieCounter(const std::vector<bool>& is_cell, std::span<const Rule> ties, Count strata)
      : is_cell_(is_cell), firsts_(Item(is_cell.size())), seconds_(Item(is_cell.size())), strata_(strata) {
    KeyTable antecedents;
    for (const Rule& tie : ties) {
      first_of_tie_.push_back(antecedents.insert(tie.antecedent));
      if (first_of_tie_.back() == firsts_.sizes.size()) firsts_.add(tie.antecedent);
      seconds_.add(tie.consequent);
    }
  }

  std::size_t words() const { return place(slot_of_all() + 1, 0); }

  void count(Count begin, Count end, const TieCounts::RowAt& row_at, std::vector<Count>& words) const {
    Overlaps first;
    Overlaps second;
    const auto add = [&](std::size_t slot, Count other_items, Cell cell) {
      Count* const counts = &words[place(slot, length_stratum(other_items))];
      counts[0] += cell.rows;
      counts[1] += cell.first;
      counts[2] += cell.second;
      counts[3] += cell.both;
    };
    for (Count number = begin; number < end; ++number) {
      const ItemSpan row = row_at(number);
      const Count length = std::ranges::count_if(row, [&](Item item) { return !is_cell_[item]; });
      first.find(firsts_, row, is_cell_);
      second.find(seconds_, row, is_cell_);
      add(slot_of_all(), length, {1});
      for (const std::uint32_t side : first.touched) {
        add(slot_of_first(side), length, {-1});
        add(slot_of_first(side), length - first.plain_items[side],
            {1, Count(first.items[side] == firsts_.sizes[side])});
      }
      for (const std::uint32_t tie : second.touched) {
        const Count of_first = first.plain_items[first_of_tie_[tie]];
        const auto has_first = Count(first.items[first_of_tie_[tie]] == firsts_.sizes[first_of_tie_[tie]]);
        const auto has_second = Count(second.items[tie] == seconds_.sizes[tie]);
        add(tie, length - of_first, {-1, -has_first});
        add(tie, length - of_first - second.plain_items[tie], {1, has_first, has_second, has_first * has_second});
      }
    }
  }

  Cell cell_of(std::size_t tie, Count stratum, const std::vector<Count>& words) const {
    Cell cell;
    for (const std::size_t slot : {tie, slot_of_first(first_of_tie_[tie]), slot_of_all()}) {
      const Count* const counts = &words[place(slot, stratum)];
      cell += {counts[0], counts[1], counts[2], counts[3]};
    }
    return cell;
  }

 private:
  std::size_t slot_of_first(std::size_t side) const { return first_of_tie_.size() + side; }
  std::size_t slot_of_all() const { return slot_of_first(firsts_.sizes.size()); }
  std::size_t place(std::size_t slot, Count stratum) const { return 4 * (slot * strata_ + stratum); }

  const std::vector<bool>& is_cell_;
  Sides firsts_;   // the distinct antecedents
  Sides seconds_;  // by tie
  std::vector<std::uint32_t> first_of_tie_;
  Count strata_;
};

}  // namespace

Count length_stratum(Count other_items) {
  return Count(std::bit_width(std::uint64_t((1 + other_items) * (1 + other_items)))) - 1;
}

Cell& Cell::operator+=(const Cell& other) {
  rows += other.rows;
  first += other.first;
  second += other.second;
  both += other.both;
  return *this;
}

TieCounts::TieCounts(const Communicator& ranks, Count rows, const RowAt& row_at, const std::vector<bool>& is_cell,
                     std::span<const Rule> ties, const MiningLimits& limits) {
  Count longest = 0;
  for (Count row = 0; row < rows; ++row) longest = std::max(longest, std::ssize(row_at(row)));
  by_stratum_.resize(length_stratum(ranks.maximum(longest)) + 1);
  const TieCounter counter(is_cell, ties, strata());
  ranks.agree([&] { limits.check_memory(Count((thread_count() + 1) * counter.words() * sizeof(Count))); });
  std::vector<std::vector<Count>> by_thread(thread_count(), std::vector<Count>(counter.words()));
  parallel_blocks(rows, 1 << 12,
                  [&](Count begin, Count end, int thread) { counter.count(begin, end, row_at, by_thread[thread]); });
  const std::vector<Count> words = sum_over_threads_and_ranks(ranks, std::move(by_thread));
  for (Count stratum = 0; stratum < strata(); ++stratum) {
    for (std::size_t tie = 0; tie < ties.size(); ++tie)
      by_stratum_[stratum].push_back(counter.cell_of(tie, stratum, words));
  }
}

Cell TieCounts::total(std::size_t tie) const {
  Cell sum;
  for (const std::vector<Cell>& cells : by_stratum_) sum += cells[tie];
  return sum;
}

Association TieCounts::association(std::size_t tie) const {
  double excess = 0;
  double variance = 0;
  for (const std::vector<Cell>& cells : by_stratum_) {
    if (cells[tie].rows < 2) continue;
    const auto rows = double(cells[tie].rows);
    const auto first = double(cells[tie].first);
    const auto second = double(cells[tie].second);
    excess += double(cells[tie].both) - cells[tie].by_chance();
    variance += first * second * (rows - first) * (rows - second) / (rows * rows * (rows - 1));
  }
  return {excess, std::sqrt(std::max(variance, 1.0))};
}

std::vector<double> TieCounts::in_errors() const {
  std::vector<double> errors(by_stratum_.front().size());
  for (std::size_t tie = 0; tie < errors.size(); ++tie) errors[tie] = association(tie).in_errors();
  return errors;
}

TieCounts& TieCounts::operator+=(const TieCounts& other) {
  const std::size_t ties = by_stratum_.front().size();
  by_stratum_.resize(std::max(strata(), other.strata()), std::vector<Cell>(ties));
  for (Count stratum = 0; stratum < other.strata(); ++stratum) {
    for (std::size_t tie = 0; tie < ties; ++tie) by_stratum_[stratum][tie] += other.at(tie, stratum);
  }
  return *this;
}

}  // namespace ruleveil
