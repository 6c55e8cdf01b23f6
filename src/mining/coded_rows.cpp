#include "mining/coded_rows.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "core/random.hpp"
#include "mining/bitsets.hpp"
#include "parallel/huge_pages.hpp"
#include "ruleveil/error.hpp"

namespace ruleveil::mining {
namespace {

// The rows are scattered over memory, but their places are known long before they are needed.
template <class Visit>
void for_each_prefix(const Prefixes& prefixes, const Visit& visit) {
  constexpr std::size_t ahead = 12;
  constexpr Count words_in_line = 16;
  const Count fetched = std::min(prefixes.words / (prefixes.rows() + 1) * 3 / 2, 16 * words_in_line);
  for (const Run& run : prefixes.runs) {
    for (std::size_t place = 0; place < run.heads.size(); ++place) {
      const Code* coming = run.rows + run.heads[std::min(place + ahead, run.heads.size() - 1)];
      for (Count word = 0; word < fetched; word += words_in_line) __builtin_prefetch(coming + word);
      __builtin_prefetch(coming + fetched);
      const Code* head = run.rows + run.heads[place];
      visit(weight_of(*head), head + 1);
    }
  }
}

}  // namespace

Count Prefixes::rows() const {
  Count rows = 0;
  for (const Run& run : runs) rows += Count(run.heads.size());
  return rows;
}

void tally(const Prefixes& prefixes, std::span<Count> counts) {
  std::ranges::fill(counts, 0);
  for_each_prefix(prefixes, [counts, end = prefixes.code](Count weight, const Code* code) {
    for (; *code != end; ++code) counts[*code] += weight;
  });
}

void tally(const Prefixes& prefixes, Count least, Count* counts, std::vector<Code>& reached) {
  reached.clear();
  // Watching for the least count costs more than a look at every count afterwards, unless few are touched.
  if (prefixes.words > prefixes.code) {
    tally(prefixes, {counts, prefixes.code});
    reached.resize(prefixes.code);
    std::size_t size = 0;
    for (Code code = 0; code < prefixes.code; ++code) {
      reached[size] = code;
      size += counts[code] >= least;
    }
    return reached.resize(size);
  }
  for_each_prefix(prefixes, [&reached, least, counts, end = prefixes.code](Count weight, const Code* code) {
    for (; *code != end; ++code) {
      const Count count = counts[*code] += weight;
      if (std::uint64_t(count - least) < std::uint64_t(weight)) [[unlikely]] {
        reached.push_back(*code);
      }
    }
  });
  std::ranges::sort(reached);
}

void clear_tally(const Prefixes& prefixes, Count* counts) {
  if (prefixes.words * 16 > prefixes.code) return std::fill(counts, counts + prefixes.code, 0);
  for_each_prefix(prefixes, [&](Code, const Code* code) {
    for (; *code != prefixes.code; ++code) counts[*code] = 0;
  });
}

CodedRows copy_of(const Prefixes& prefixes) {
  CodedRows rows;
  rows.reserve(prefixes.words);
  for_each_prefix(prefixes, [&](Code, const Code* codes) {
    const Code* last = codes;
    while (*last != prefixes.code) ++last;
    rows.insert(rows.end(), codes - 1, last + 1);
  });
  return rows;
}

void Recoder::keep(Code old_code, Code new_code) { entries_[old_code] = (hash_with(0, new_code) | 1) << 32 | new_code; }

void Recoder::begin(Count rows) {
  slots_.assign(std::bit_ceil(std::size_t(std::min<Count>(2 * rows, 1 << 15))), {});
  used_ = 0;
  rows_ = pairs_ = 0;
}

inline Code* Recoder::room_for(std::size_t codes) {
  const std::size_t needed = used_ + codes + 1 + sort_overrun;
  if (needed > words_.size()) [[unlikely]] {
    if (needed >= std::numeric_limits<std::uint32_t>::max()) {
      throw machine_error("the rows of one item take over 16 GB on one rank; use more ranks");
    }
    words_.resize(std::min<std::size_t>(needed + 4096, std::numeric_limits<std::uint32_t>::max()));
  }
  return &words_[used_ + 1];
}

inline void Recoder::finish_row(Code* end, Code weight, std::uint64_t entry_sum) {
  Code* head = &words_[used_];
  const Count length = end - head - 1;
  *head = head_mark + weight;
  const auto hash = std::uint32_t(entry_sum >> 32) | 1;
  Slot& slot = slots_[(hash >> 8) & (slots_.size() - 1)];
  if (slot.hash == hash) {
    Code* twin = &words_[slot.head];
    if (std::equal(head + 1, end, twin + 1) && is_head(twin[length + 1]) && is_head(*twin + weight)) {
      *twin += weight;
      return;
    }
  }
  slot = {hash, std::uint32_t(used_)};
  used_ += length + 1;
  ++rows_;
  pairs_ += length * (length - 1) / 2;
}

template <bool WithOwnCode>
std::span<const Code> Recoder::copy(const Prefixes& prefixes) {
  begin(prefixes.rows());
  const std::size_t longest = std::min<Count>(prefixes.code + 1, prefixes.words);
  for_each_prefix(prefixes, [&, entries = entries_.data(), last = prefixes.code](Code weight, const Code* code) {
    Code* const start = room_for(longest);
    Code* end = start;
    std::uint64_t sum = 0;
    for (Code old_code = *code; old_code != last; old_code = *++code) {
      const std::uint64_t entry = entries[old_code];
      *end = Code(entry);
      end += entry != 0;
      sum += entry;
    }
    if (end - start < 2) return;
    if (WithOwnCode) *end++ = last;
    finish_row(end, weight, sum);
  });
  return {words_.data(), used_};
}

std::span<const Code> Recoder::recode(const Prefixes& prefixes) { return copy<false>(prefixes); }

std::span<const Code> Recoder::thin(const Prefixes& prefixes) { return copy<true>(prefixes); }

// Equal rows are equal before they are sorted too, so only those that are left get sorted.
CodedRows Recoder::recode(const Partition& rows, Count begin, Count end) {
  this->begin(end - begin);
  const std::uint64_t* entries = entries_.data();
  for (Count row = begin; row < end; ++row) {
    Code* const start = room_for(rows[row].size());
    Code* row_end = start;
    std::uint64_t sum = 0;
    for (const Item item : rows[row]) {
      const std::uint64_t entry = entries[item];
      *row_end = Code(entry);
      row_end += entry != 0;
      sum += entry;
    }
    if (row_end - start >= 2) finish_row(row_end, 1, sum);
  }
  CodedRows sorted;
  resize_on_huge_pages(sorted, used_);
  Code* place = sorted.data();
  for_each_row({words_.data(), used_}, [&](Code weight, std::span<const Code> codes) {
    *place = head_mark + weight;
    sort_distinct(codes, place + 1);
    place += codes.size() + 1;
  });
  return sorted;
}

// Both passes treat heads as one more code, since a branch at the end of each row would be mispredicted.
void Occurrences::count(std::span<const Code> rows, Code codes) {
  rows_ = rows;
  starts_.assign(codes + 2, 0);
  words_.assign(codes + 1, 0);
  std::uint32_t* sizes = starts_.data() + 1;
  std::uint32_t* words = words_.data();
  std::uint32_t place_in_row = 0;
  for (const Code word : rows) {
    place_in_row = (place_in_row + 1) & (Code(is_head(word)) - 1);
    const Code code = std::min(word, codes);
    sizes[code] += place_in_row > 1;
    words[code] += place_in_row + 1;
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

void Occurrences::list(Code first, Code last) {
  first_ = first;
  const Code codes = last - first;
  std::vector<std::uint32_t> next(starts_.begin() + first, starts_.begin() + last + 1);
  for (std::uint32_t& place : next) place -= starts_[first];
  if (heads_.size() <= next.back()) {
    heads_ = std::vector<std::uint32_t>();
    resize_on_huge_pages(heads_, std::size_t{next.back()} + 1);
  }
  std::uint32_t* heads = heads_.data();
  std::uint32_t head = 0;
  const std::span<const Code> rows = rows_;
  for (std::uint32_t place = 0; place < rows.size(); ++place) {
    const Code word = rows[place];
    head = std::max(head, place & -Code(is_head(word)));
    const Code slot = std::min((word - first) | -Code(place <= head + 1), codes);
    const std::uint32_t target = next[slot];
    heads[target] = head;
    next[slot] = target + (slot != codes);
  }
}

}  // namespace ruleveil::mining
