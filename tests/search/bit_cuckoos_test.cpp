#include "search/bit_cuckoos.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "support/catch.hpp"

namespace ruleveil {
namespace {

constexpr Count length = 200;

// Wants every even bit, and is torn about the odd ones.
std::vector<Objectives> score_strings(std::span<const BitString> strings) {
  std::vector<Objectives> scores;
  for (const BitString& string : strings) {
    Objectives& score = scores.emplace_back(Objectives{length / 2, 0, length / 2});
    for (const Count place : string.ones()) {
      --score[place % 2 == 0 ? 0 : 2];
      if (place % 2 == 1) score[1] += place;
    }
  }
  return scores;
}

}  // namespace

TEST_CASE("crowding distances follow the worked example") {
  const std::vector<Objectives> front = {{7, 0, 10}, {7, 1, 6}, {7, 3, 5}, {7, 4, 0}};
  const std::vector<double> room = crowding_distances(front);
  CHECK((std::isinf(room[0]) && std::isinf(room[3])));
  CHECK(room[1] == Approx(1.25));
  CHECK(room[2] == Approx(1.35));
  CHECK(pareto_survivors(front, 3) == std::vector<Count>{0, 2, 3});
}

TEST_CASE("the first objective outweighs the rest, and whole fronts go first") {
  CHECK(dominates({0, 9, 9}, {1, 0, 0}));
  CHECK_FALSE(dominates({0, 1, 2}, {0, 2, 1}));
  CHECK_FALSE(dominates({0, 1, 2}, {0, 1, 2}));
  const std::vector<Objectives> points = {{1, 0, 0}, {0, 2, 2}, {0, 1, 2}, {0, 2, 1}};
  CHECK(pareto_survivors(points, 2) == std::vector<Count>{2, 3});
  CHECK(pareto_survivors(points, 3) == std::vector<Count>{1, 2, 3});
}

TEST_CASE("the best cuckoo never worsens, the front is undominated and the flock follows its schedule") {
  const bool staged = GENERATE(false, true);
  BitCuckooSettings settings{.length = length};
  settings.pareto = settings.shrinking = settings.crossover = settings.mutation = settings.reduction = staged;
  Objectives best = {length};
  const BitFlock last = search_bit_cuckoos(settings, score_strings, [&](Count iteration, const BitFlock& flock) {
    CHECK(flock.best.objectives <= best);
    best = flock.best.objectives;
    const Count scheduled = staged ? std::llround(40 - 36 * double(iteration) / 50) : 40;
    CHECK(std::ssize(flock.cuckoos) == (iteration == 0 ? 20 : scheduled));
  });
  CHECK(last.front.front() == last.best.objectives);
  for (const Objectives& point : last.front) {
    CHECK(std::ranges::none_of(last.front, [&](const Objectives& other) { return dominates(other, point); }));
  }
}

TEST_CASE("cuckoos beat as many random strings") {
  Count evaluations = 0;
  const auto counted = [&](std::span<const BitString> strings) {
    evaluations += std::ssize(strings);
    return score_strings(strings);
  };
  const BitFlock flock = search_bit_cuckoos({.length = length}, counted, [](Count, const BitFlock&) {});
  Random random({1});
  std::vector samples(evaluations, BitString(length));
  for (BitString& sample : samples) {
    for (std::uint64_t& word : sample.words) word = random.next();
    sample.words.back() >>= 64 - length % 64;
  }
  CHECK(2 * flock.best.objectives[0] < std::ranges::min(score_strings(samples))[0]);
}

}  // namespace ruleveil
