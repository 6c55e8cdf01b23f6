#include "mining/bitsets.hpp"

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

Count count_common_kernel(const Word* first, const Word* second, Count words) {
  const Words tag;
  auto total = simd::Zero(tag);
  for (Count place = 0; place < words; place += Count(simd::Lanes(tag))) {
    const auto common = simd::And(simd::LoadU(tag, first + place), simd::LoadU(tag, second + place));
    total = simd::Add(total, simd::PopulationCount(common));
  }
  return Count(simd::GetLane(simd::SumOfLanes(tag, total)));
}

void intersect_kernel(const Word* first, const Word* second, Count words, Word* common) {
  const Words tag;
  for (Count place = 0; place < words; place += Count(simd::Lanes(tag))) {
    simd::StoreU(simd::And(simd::LoadU(tag, first + place), simd::LoadU(tag, second + place)), tag, common + place);
  }
}

}  // namespace ruleveil::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ruleveil {

HWY_EXPORT(count_common_kernel);
HWY_EXPORT(intersect_kernel);

Count count_common(const Word* first, const Word* second, Count words) {
  return HWY_DYNAMIC_DISPATCH(count_common_kernel)(first, second, words);
}

void intersect(const Word* first, const Word* second, Count words, Word* common) {
  HWY_DYNAMIC_DISPATCH(intersect_kernel)(first, second, words, common);
}

}  // namespace ruleveil
#endif
