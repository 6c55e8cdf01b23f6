#pragma once

#include "ruleveil/partition.hpp"

// Rows as the search keeps them. Items are replaced by codes, 0 being the commonest, and equal rows are merged.
namespace ruleveil::mining {

using Code = std::uint32_t;

// Rows lie end to end, each a head and then its codes, ascending. A head is a mark and the row's weight.
using CodedRows = std::vector<Code>;
constexpr Code head_mark = Code{1} << 31;
constexpr bool is_head(Code word) { return word >= head_mark; }
constexpr Code weight_of(Code head) { return head - head_mark; }

// Calls visit(weight, codes) for each row.
template <class Visit>
void for_each_row(std::span<const Code> rows, const Visit& visit) {
  const Code* const end = rows.data() + rows.size();
  for (const Code* head = rows.data(); head != end;) {
    const Code* next = head + 1;
    while (next != end && !is_head(*next)) ++next;
    visit(weight_of(*head), std::span(head + 1, next));
    head = next;
  }
}

// Some of the rows that hold one code, of which only the part before that code matters.
struct Run {
  const Code* rows = nullptr;
  std::span<const std::uint32_t> heads;
};

struct Prefixes {
  Code code = 0;
  std::span<const Run> runs;
  Count words = 0;  // in the rows, up to and with the code

  Count rows() const;
};

// Sets the count of each lower code to the weight of the prefixes that hold it.
void tally(const Prefixes& prefixes, std::span<Count> counts);
// The same for counts that are zero already, listing in order the codes that reach `least`.
void tally(const Prefixes& prefixes, Count least, Count* counts, std::vector<Code>& reached);
// Sets those counts to zero again.
void clear_tally(const Prefixes& prefixes, Count* counts);

// The rows as they are, each cut after the prefixes' code.
CodedRows copy_of(const Prefixes& prefixes);

// Copies rows under new codes, and merges most of the equal ones.
class alignas(64) Recoder {
 public:
  // At first, every old code is dropped.
  void allow_codes(std::size_t old_codes) { entries_.resize(std::max(entries_.size(), old_codes)); }
  void keep(Code old_code, Code new_code);
  void drop(Code old_code) { entries_[old_code] = 0; }

  // Each result lasts until the next call. Rows that are left with fewer than two codes say nothing of pairs, and go.
  std::span<const Code> recode(const Prefixes& prefixes);
  CodedRows recode(const Partition& rows, Count begin, Count end);
  // Also ends each row with the prefixes' own code, so that the result serves in their place.
  std::span<const Code> thin(const Prefixes& prefixes);

  // Of the last result.
  Count rows() const { return rows_; }
  Count pairs() const { return pairs_; }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t head = 0;
  };
  void begin(Count rows);
  Code* room_for(std::size_t codes);
  void finish_row(Code* end, Code weight, std::uint64_t entry_sum);
  template <bool WithOwnCode>
  std::span<const Code> copy(const Prefixes& prefixes);

  std::vector<std::uint64_t> entries_;  // a random number above the new code, or zero; a row's hash is their sum
  std::vector<Slot> slots_;             // the last row with each hash
  CodedRows words_;
  std::size_t used_ = 0;
  Count rows_ = 0;
  Count pairs_ = 0;
};

// Where each code occurs in a block of rows, other than first in its row.
class Occurrences {
 public:
  // The rows must outlive it.
  void count(std::span<const Code> rows, Code codes);
  Count size(Code code) const { return starts_[code + 1] - starts_[code]; }
  Count words(Code code) const { return words_[code]; }

  // Lists those of the codes from `first` to `last` - 1, in place of any others.
  void list(Code first, Code last);
  Run run(Code code) const {
    return {rows_.data(), {&heads_[starts_[code] - starts_[first_]], std::size_t(size(code))}};
  }

 private:
  std::span<const Code> rows_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> words_;
  std::vector<std::uint32_t> heads_;
  Code first_ = 0;
};

}  // namespace ruleveil::mining
