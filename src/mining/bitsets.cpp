#include "mining/bitsets.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>

namespace ruleveil {
namespace {

// The loops work on whole vectors of the widest kind, so that the compiler needs no code for a remainder.
constexpr Count lanes = words_for(1);

// Each of these has its own copy of the loop, compiled for more instructions than the rest of the program.
#ifdef __x86_64__
template <class Loop>
[[gnu::target("avx512vpopcntdq"), gnu::flatten]] auto with_avx512(const Loop& loop) {
  return loop();
}

template <class Loop>
[[gnu::target("avx2,bmi2"), gnu::flatten]] auto with_avx2(const Loop& loop) {
  return loop();
}
#endif

template <class Loop>
auto with_best_instructions(const Loop& loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vpopcntdq")) return with_avx512(loop);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return with_avx2(loop);
#endif
  return loop();
}

Count intersect_and_count(const Word* first, const Word* second, const Word* shifts, Count words,
                          Word* __restrict common) {
  Word rows = 0;
  for (Count place = 0; place < (words & -lanes); ++place) {
    common[place] = first[place] & second[place];
    rows += Word(std::popcount(common[place])) << shifts[place];
  }
  return Count(rows);
}

}  // namespace

Count count_common(const Word* first, const Word* second, Count words) {
  return with_best_instructions([=] {
    Count bits = 0;
    for (Count place = 0; place < (words & -lanes); ++place) bits += std::popcount(first[place] & second[place]);
    return bits;
  });
}

void intersect(const Word* first, const Word* second, Count words, Word* common) {
  with_best_instructions([=] { std::transform(first, first + words, second, common, std::bit_and<>()); });
}

void intersect_earlier(const WeightedBitsets& bitsets, Count pivot, Count least, Count too_many, Count* counts,
                       Word* kept) {
  with_best_instructions([=] {
    const auto [bits, shifts, words] = bitsets;
    Word* next = kept;
    for (Count earlier = 0; earlier < pivot; ++earlier) {
      const Count count = intersect_and_count(bits + pivot * words, bits + earlier * words, shifts, words, next);
      counts[earlier] = count;
      next += words & -Count((count >= least) & (count < too_many));
    }
  });
}

// A number's place is the count of smaller ones. For short lists that beats sorting, whose branches are mispredicted.
void sort_distinct(std::span<const std::uint32_t> numbers, std::uint32_t* sorted) {
  constexpr std::size_t longest = 256;
  using Lanes = std::int32_t __attribute__((vector_size(sort_overrun * sizeof(std::int32_t))));
  if (numbers.size() > longest) return std::sort(sorted, std::ranges::copy(numbers, sorted).out);
  with_best_instructions([=] {
    std::array<std::int32_t, longest> places;
    for (std::size_t first = 0; first < numbers.size(); first += sort_overrun) {
      Lanes some;
      std::memcpy(&some, &numbers[first], sizeof some);
      Lanes smaller{};
      for (const std::uint32_t other : numbers) smaller -= std::int32_t(other) < some;
      std::memcpy(&places[first], &smaller, sizeof smaller);
    }
    for (std::size_t index = 0; index < numbers.size(); ++index) sorted[places[index]] = numbers[index];
  });
}

}  // namespace ruleveil
