#include "mining/bitsets.hpp"

#include <algorithm>
#include <numeric>

#include "core/random.hpp"
#include "support/catch.hpp"

namespace ruleveil::test {

TEST_CASE("bitsets are intersected and counted as they would be bit by bit") {
  constexpr Count sets = 6;
  constexpr Count words = words_for(1100);
  Random random({1});
  std::vector<Word> bits(sets * words);
  std::vector<Word> shifts(words);
  std::ranges::generate(bits, [&] { return random.next(); });
  std::ranges::generate(shifts, [&] { return random.below(5); });
  const Word* const pivot = &bits[(sets - 1) * words];

  std::vector<Count> weighted(sets - 1);
  std::vector<std::vector<Word>> common(sets - 1, std::vector<Word>(words));
  for (Count set = 0; set < sets - 1; ++set) {
    Count rows = 0;
    for (Count bit = 0; bit < words * word_bits; ++bit) {
      const Count word = bit / word_bits;
      const auto is_set = Count((pivot[word] & bits[set * words + word]) >> bit % word_bits & 1);
      rows += is_set;
      weighted[set] += is_set << shifts[word];
    }
    CHECK(count_common(pivot, &bits[set * words], words) == rows);
    intersect(pivot, &bits[set * words], words, common[set].data());
    CHECK(count_common(common[set].data(), common[set].data(), words) == rows);
  }

  const auto [fewest, most] = std::ranges::minmax(weighted);
  std::vector<Count> counts(sets - 1);
  std::vector<Word> kept(bits.size());
  intersect_earlier({bits.data(), shifts.data(), words}, sets - 1, fewest + 1, most, counts.data(), kept.data());
  CHECK(counts == weighted);
  auto next = kept.begin();
  for (Count set = 0; set < sets - 1; ++set) {
    if (weighted[set] == fewest || weighted[set] == most) continue;
    CHECK(std::vector(next, next + words) == common[set]);
    next += words;
  }
}

TEST_CASE("distinct numbers are sorted at any length") {
  Random random({2});
  for (const std::size_t size : {1, 7, 8, 9, 255, 256, 257}) {
    std::vector<std::uint32_t> ascending(size);
    std::iota(ascending.begin(), ascending.end(), 5);
    std::vector<std::uint32_t> shuffled = ascending;
    random.shuffle(shuffled);
    shuffled.resize(size + sort_overrun);
    std::vector<std::uint32_t> sorted(size);
    sort_distinct(std::span(shuffled).first(size), sorted.data());
    CHECK(sorted == ascending);
  }
}

}  // namespace ruleveil::test
