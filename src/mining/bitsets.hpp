#pragma once

#include "ruleveil/itemset.hpp"

// The vectorised inner loops. The instruction set is chosen when the program runs.
namespace ruleveil {

// Sets of rows are kept as bits.
using Word = std::uint64_t;
constexpr Count word_bits = 64;

// A length that the kernels accept: a whole number of the widest vectors.
constexpr Count words_for(Count bits) { return (bits + 511) / 512 * 8; }

inline void set_bit(Word* bits, Count place) { bits[place >> 6] |= Word{1} << (place & 63); }

// The number of bits that are set in both.
Count count_common(const Word* first, const Word* second, Count words);

// Writes the bits that are set in both.
void intersect(const Word* first, const Word* second, Count words, Word* common);

// Bitsets end to end, in which each bit of word w stands for 2^shifts[w] rows.
struct WeightedBitsets {
  const Word* bits = nullptr;
  const Word* shifts = nullptr;
  Count words = 0;  // of one bitset
};

// Intersects bitset number `pivot` with each one before it, and counts the rows of each result. Those with at least
// `least` and fewer than `too_many` are written end to end to `kept`, which has room for all.
void intersect_earlier(const WeightedBitsets& bitsets, Count pivot, Count least, Count too_many, Count* counts,
                       Word* kept);

// Writes distinct numbers below 2^31 in ascending order. It may read so many numbers past their end.
void sort_distinct(std::span<const std::uint32_t> numbers, std::uint32_t* sorted);
constexpr std::size_t sort_overrun = 8;

}  // namespace ruleveil
