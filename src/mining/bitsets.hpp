#pragma once

#include "ruleveil/itemset.hpp"

// Sets of rows as bits, and the vectorised kernels over them. The instruction set is chosen when the program runs.
namespace ruleveil {

using Word = std::uint64_t;
constexpr Count word_bits = 64;

// A length that the kernels accept: a whole number of the widest vectors.
constexpr Count words_for(Count bits) { return (bits + 511) / 512 * 8; }

inline void set_bit(Word* bits, Count place) { bits[place >> 6] |= Word{1} << (place & 63); }

// The number of bits that are set in both.
Count count_common(const Word* first, const Word* second, Count words);

// Writes the bits that are set in both.
void intersect(const Word* first, const Word* second, Count words, Word* common);

}  // namespace ruleveil
