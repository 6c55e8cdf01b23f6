#include "mining/bitsets.hpp"

#include <algorithm>
#include <array>

// Highway includes this file once for each instruction set.
#define HWY_WANT_AVX3_DL
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mining/bitsets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ruleveil::HWY_NAMESPACE {

namespace simd = hwy::HWY_NAMESPACE;
using Words = simd::CappedTag<Word, 8>;

HWY_INLINE simd::Vec<Words> bits_in_lanes(simd::Vec<Words> words) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_AVX3_DL
  return simd::PopulationCount(words);
#else
  // Without an instruction for it, counting bytes and summing them is the shorter way.
  return simd::SumsOf8(simd::PopulationCount(simd::BitCast(simd::Repartition<std::uint8_t, Words>(), words)));
#endif
}

Count count_common_kernel(const Word* first, const Word* second, Count words) {
  const Words tag;
  auto total = simd::Zero(tag);
  for (Count place = 0; place < words; place += Count(simd::Lanes(tag))) {
    const auto common = simd::And(simd::LoadU(tag, first + place), simd::LoadU(tag, second + place));
    total = simd::Add(total, bits_in_lanes(common));
  }
  return Count(simd::GetLane(simd::SumOfLanes(tag, total)));
}

void intersect_kernel(const Word* first, const Word* second, Count words, Word* common) {
  const Words tag;
  for (Count place = 0; place < words; place += Count(simd::Lanes(tag))) {
    simd::StoreU(simd::And(simd::LoadU(tag, first + place), simd::LoadU(tag, second + place)), tag, common + place);
  }
}

void intersect_earlier_kernel(WeightedBitsets bitsets, Count pivot, Count least, Count too_many, Count* counts,
                              Word* kept) {
  const Words tag;
  const Word* own = bitsets.bits + pivot * bitsets.words;
  for (Count earlier = 0; earlier < pivot; ++earlier) {
    const Word* other = bitsets.bits + earlier * bitsets.words;
    auto total = simd::Zero(tag);
    for (Count place = 0; place < bitsets.words; place += Count(simd::Lanes(tag))) {
      const auto common = simd::And(simd::LoadU(tag, own + place), simd::LoadU(tag, other + place));
      simd::StoreU(common, tag, kept + place);
      total = simd::Add(total, simd::Shl(bits_in_lanes(common), simd::LoadU(tag, bitsets.shifts + place)));
    }
    const auto count = Count(simd::GetLane(simd::SumOfLanes(tag, total)));
    counts[earlier] = count;
    kept += bitsets.words & -Count((count >= least) & (count < too_many));
  }
}

// A number's place is the count of smaller ones. For short lists that beats sorting, whose branches are mispredicted.
void sort_distinct_kernel(const std::uint32_t* numbers, std::size_t size, std::uint32_t* sorted) {
  constexpr std::size_t longest = 256;
  if (size > longest) return std::sort(sorted, std::copy_n(numbers, size, sorted));
  const simd::CappedTag<std::int32_t, sort_overrun> tag;
  const auto* values = reinterpret_cast<const std::int32_t*>(numbers);
  std::array<std::int32_t, longest> places;
  for (std::size_t first = 0; first < size; first += simd::Lanes(tag)) {
    const auto some = simd::LoadU(tag, values + first);
    auto smaller = simd::Zero(tag);
    for (std::size_t other = 0; other < size; ++other) {
      smaller = simd::Sub(smaller, simd::VecFromMask(tag, simd::Lt(simd::Set(tag, values[other]), some)));
    }
    simd::StoreU(smaller, tag, &places[first]);
  }
  for (std::size_t index = 0; index < size; ++index) sorted[places[index]] = numbers[index];
}

}  // namespace ruleveil::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruleveil {

HWY_EXPORT(count_common_kernel);
HWY_EXPORT(intersect_kernel);
HWY_EXPORT(intersect_earlier_kernel);
HWY_EXPORT(sort_distinct_kernel);

Count count_common(const Word* first, const Word* second, Count words) {
  return HWY_DYNAMIC_DISPATCH(count_common_kernel)(first, second, words);
}

void intersect(const Word* first, const Word* second, Count words, Word* common) {
  HWY_DYNAMIC_DISPATCH(intersect_kernel)(first, second, words, common);
}

void intersect_earlier(const WeightedBitsets& bitsets, Count pivot, Count least, Count too_many, Count* counts,
                       Word* kept) {
  HWY_DYNAMIC_DISPATCH(intersect_earlier_kernel)(bitsets, pivot, least, too_many, counts, kept);
}

void sort_distinct(std::span<const std::uint32_t> numbers, std::uint32_t* sorted) {
  HWY_DYNAMIC_DISPATCH(sort_distinct_kernel)(numbers.data(), numbers.size(), sorted);
}

}  // namespace ruleveil
#endif
