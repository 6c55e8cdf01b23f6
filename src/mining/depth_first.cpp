#include "mining/depth_first.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace ruleveil::mining {
namespace {

// No run gets this far, and counts of itemsets stay clear of overflow.
constexpr int most_perfect = 44;

// Compares the time for all pairs either way, in words of a bitset. Projections shrink and bitsets do not, so the
// weight of a pair in a row is set below its true cost.
bool bitsets_are_faster(Count codes, const Recoder& rows) {
  constexpr double pair_of_bitsets = 12;
  constexpr double pair_in_row = 5;
  constexpr double projection = 600;
  const auto words = double(words_for(rows.rows()));
  return double(codes - 1) / 2 * (words + pair_of_bitsets) <
         pair_in_row * double(rows.pairs()) / double(codes) + projection;
}

template <class Value>
void grow(std::vector<Value>& values, Count size) {
  if (Count(values.size()) < size) values.resize(size);
}

}  // namespace

void SearchGoal::check(Count all_itemsets, Count all_steps) const {
  MiningLimits{.max_itemsets = std::min(limits.max_itemsets, (Count{1} << most_perfect) - 1)}.check_itemsets(
      all_itemsets);
  limits.check_memory(2 * all_steps * Count(sizeof(Step)));
}

DepthFirst::Level& DepthFirst::level_at(std::size_t level) {
  return level < levels_.size() ? levels_[level] : levels_.emplace_back();
}

// The count that makes an extension perfect. None is while the longest itemset in reach would be too long.
Count DepthFirst::perfect_count(const Node& parent, Code code) const {
  return parent.extensions[code].count + (Count{parent.depth} + 1 + code > goal_.limits.max_length ? 1 : 0);
}

inline void DepthFirst::add_step(const Node& parent, const Extension& extension) {
  steps_.push_back({extension.count, extension.item, parent.depth});
  unreported_itemsets_ += goal_.every_member ? Count{1} << std::min(parent.perfect, most_perfect) : 1;
  if (unreported_itemsets_ > 4096) report();
}

void DepthFirst::report() {
  const auto steps = Count(steps_.size() - std::exchange(reported_steps_, steps_.size()));
  goal_.check(goal_.itemsets += std::exchange(unreported_itemsets_, 0), goal_.steps += steps);
}

std::vector<Step> DepthFirst::take_steps() {
  report();
  std::vector<Step> steps = steps_;
  steps_.clear();
  reported_steps_ = 0;
  return steps;
}

// Makes the steps to a child, and leaves in frequent_ the codes of the child's own extensions.
inline void DepthFirst::enter(const Node& parent, Code code, const Count* counts, Node& child) {
  child.depth = parent.depth;
  child.perfect = parent.perfect;
  child.extensions.clear();
  const Count perfect = perfect_count(parent, code);
  for (const Code other : frequent_) {
    const Item item = parent.extensions[other].item;
    if (counts[other] == perfect) {
      steps_.push_back({0, item, child.depth++});
      ++child.perfect;
    } else {
      frequent_[child.extensions.size()] = other;
      child.extensions.push_back({item, counts[other]});
    }
  }
  frequent_.resize(child.extensions.size());
  add_step(child, parent.extensions[code]);
  ++child.depth;
}

// Extensions that cannot be combined need no look at the rows.
inline bool DepthFirst::finish_if_simple(const Node& node) {
  if (node.extensions.size() > 1 && Count{node.depth} + 1 < goal_.limits.max_length) return false;
  for (const Extension& extension : node.extensions) add_step(node, extension);
  return true;
}

std::span<const Code> DepthFirst::project(const Prefixes& prefixes, Level& level) {
  level.recoder.allow_codes(prefixes.code);
  for (Code code = 0; code < frequent_.size(); ++code) level.recoder.keep(frequent_[code], code);
  const std::span<const Code> rows = level.recoder.recode(prefixes);
  for (const Code code : frequent_) level.recoder.drop(code);
  return rows;
}

inline void DepthFirst::enter_rows(const Node& parent, const Prefixes& prefixes, std::size_t level) {
  tally(prefixes, goal_.min_count, counts_.data(), frequent_);
  enter(parent, prefixes.code, counts_.data(), level_at(level).node);
  clear_tally(prefixes, counts_.data());
}

void DepthFirst::search_rows(const Node& parent, const Prefixes& prefixes, std::size_t level) {
  enter_rows(parent, prefixes, level);
  search_below(prefixes, level);
}

// Goes on from the node that was just entered.
void DepthFirst::search_below(const Prefixes& prefixes, std::size_t level) {
  Level& here = level_at(level);
  if (finish_if_simple(here.node)) return;
  const std::span<const Code> rows = project(prefixes, here);
  const auto codes = Code(here.node.extensions.size());
  if (bitsets_are_faster(codes, here.recoder))
    return search_bitsets(here.node, as_bitsets(rows, here), 0, codes, level + 1);
  here.occurrences.count(rows, codes);
  here.occurrences.list(0, codes);
  for (Code code = 0; code < codes; ++code) {
    const Run run = here.occurrences.run(code);
    search_rows(here.node, {code, {&run, 1}, here.occurrences.words(code)}, level + 1);
  }
}

// A row takes a bit for each binary digit of its weight, and each digit has words of its own.
WeightedBitsets DepthFirst::as_bitsets(std::span<const Code> rows, Level& level) {
  std::array<Count, 32> next_bit{};
  for_each_row(rows, [&](Code weight, std::span<const Code>) {
    for (; weight != 0; weight &= weight - 1) ++next_bit[std::countr_zero(weight)];
  });
  shifts_.clear();
  for (Word digit = 0; digit < next_bit.size(); ++digit) {
    const Count bits = std::exchange(next_bit[digit], Count(shifts_.size()) * word_bits);
    if (bits > 0) shifts_.insert(shifts_.end(), (bits + word_bits - 1) / word_bits, digit);
  }
  const Count words = words_for(Count(shifts_.size()) * word_bits);
  shifts_.resize(words);
  level.bits.assign(level.node.extensions.size() * words, 0);
  for_each_row(rows, [&next_bit, words, bits = level.bits.data()](Code weight, std::span<const Code> codes) {
    for (; weight != 0; weight &= weight - 1) {
      const Count bit = next_bit[std::countr_zero(weight)]++;
      for (const Code code : codes) set_bit(bits + code * words, bit);
    }
  });
  return {level.bits.data(), shifts_.data(), words};
}

void DepthFirst::search_bitsets(const Node& parent, const WeightedBitsets& bitsets, Code first, Code last,
                                std::size_t level) {
  Level& here = level_at(level);
  grow(here.bits, last * bitsets.words);
  grow(bit_counts_, last);
  if (first == 0) add_step(parent, parent.extensions[first++]);
  for (Code code = first; code < last; ++code) {
    intersect_earlier(bitsets, code, goal_.min_count, perfect_count(parent, code), bit_counts_.data(),
                      here.bits.data());
    list_frequent({bit_counts_.data(), code});
    enter(parent, code, bit_counts_.data(), here.node);
    if (!finish_if_simple(here.node)) {
      search_bitsets(here.node, {here.bits.data(), bitsets.shifts, bitsets.words}, 0, Code(here.node.extensions.size()),
                     level + 1);
    }
  }
}

inline void DepthFirst::list_frequent(std::span<const Count> counts) {
  frequent_.clear();
  for (Code code = 0; code < counts.size(); ++code) {
    if (counts[code] >= goal_.min_count) frequent_.push_back(code);
  }
}

std::vector<Step> DepthFirst::search(const Node& parent, const Prefixes& prefixes, std::span<const Count> counts) {
  grow(counts_, prefixes.code);
  if (Count{parent.depth} + 1 >= goal_.limits.max_length) {
    add_step(parent, parent.extensions[prefixes.code]);
  } else if (counts.empty()) {
    search_rows(parent, prefixes, 0);
  } else {
    list_frequent(counts);
    enter(parent, prefixes.code, counts.data(), level_at(0).node);
    search_below(prefixes, 0);
  }
  return take_steps();
}

void DepthFirst::fork(const Node& parent, const Prefixes& prefixes, Fork& fork) {
  if (Count{parent.depth} + 1 >= goal_.limits.max_length) {
    fork.steps = search(parent, prefixes);
    return;
  }
  grow(counts_, prefixes.code);
  enter_rows(parent, prefixes, 0);
  Level& here = level_at(0);
  if (!finish_if_simple(here.node)) {
    fork.node = here.node;
    const std::span<const Code> rows = project(prefixes, here);
    const auto codes = Code(here.node.extensions.size());
    if (bitsets_are_faster(codes, here.recoder)) {
      as_bitsets(rows, here);
      fork.bits = std::move(here.bits);
      fork.shifts = shifts_;
    } else {
      fork.rows.assign(rows.begin(), rows.end());
      fork.occurrences.count(fork.rows, codes);
      fork.occurrences.list(0, codes);
    }
  }
  fork.steps = take_steps();
}

std::vector<Step> DepthFirst::search(const Fork& fork, Code code) {
  if (fork.rows.empty()) {
    search_bitsets(fork.node, {fork.bits.data(), fork.shifts.data(), std::ssize(fork.shifts)}, code, code + 1, 0);
    return take_steps();
  }
  const Run run = fork.occurrences.run(code);
  return search(fork.node, {code, {&run, 1}, fork.occurrences.words(code)});
}

DepthFirst::Descent DepthFirst::descend(const Node& parent, const Prefixes& prefixes,
                                        std::span<const Count> counts_of_all_ranks) {
  Level& here = level_at(0);
  const bool is_longest = Count{parent.depth} + 1 >= goal_.limits.max_length;
  list_frequent(is_longest ? std::span<const Count>() : counts_of_all_ranks);
  enter(parent, prefixes.code, counts_of_all_ranks.data(), here.node);
  const std::span<const Code> rows = project(prefixes, here);
  return {take_steps(), here.node, {rows.begin(), rows.end()}};
}

CodedRows DepthFirst::thin(const Prefixes& prefixes, std::span<const Count> counts_of_all_ranks) {
  list_frequent(counts_of_all_ranks);
  if (frequent_.size() < 2) return {};
  Recoder& recoder = level_at(0).recoder;
  recoder.allow_codes(prefixes.code);
  for (const Code code : frequent_) recoder.keep(code, code);
  const std::span<const Code> rows = recoder.thin(prefixes);
  for (const Code code : frequent_) recoder.drop(code);
  return {rows.begin(), rows.end()};
}

}  // namespace ruleveil::mining
