#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace ruleveil::priced {

// For each of some things, a list of numbers.
class Lists {
 public:
  Lists() = default;
  // From (thing, number) pairs, whose order each list keeps.
  Lists(std::size_t things, const std::vector<std::pair<std::uint32_t, std::uint32_t>>& pairs)
      : Lists(of_visits(things, [&](const auto& visit) {
          for (const auto& [thing, number] : pairs) visit(thing, number);
        })) {}

  // The same without keeping the pairs: `visit_pairs(visit)` calls `visit(thing, number)` for each, and runs twice.
  template <class VisitPairs>
  static Lists of_visits(std::size_t things, const VisitPairs& visit_pairs) {
    Lists lists;
    std::vector<std::size_t>& starts = lists.starts_;
    starts.resize(things + 2);
    visit_pairs([&](std::uint32_t thing, std::uint32_t) { ++starts[thing + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    lists.numbers_.resize(starts.back());
    visit_pairs([&](std::uint32_t thing, std::uint32_t number) { lists.numbers_[starts[thing + 1]++] = number; });
    return lists;
  }

  std::span<const std::uint32_t> operator[](std::size_t thing) const {
    return {numbers_.data() + starts_[thing], numbers_.data() + starts_[thing + 1]};
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> numbers_;
};

}  // namespace ruleveil::priced
