#include "hiding/classic/weighted_border.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>

#include "hiding/classic/border_walk.hpp"

namespace ruleveil::classic {
namespace {

// A set weighs more as its count falls, and more than all safe sets together once it has no row to spare.
std::vector<double> weights_of(const ItemsetTable& border, const std::vector<Count>& counts, Count min_count) {
  std::vector<double> weights(counts.size());
  for (Count set = 0; set < border.size(); ++set) {
    const Count original = border.counts[set];
    weights[set] = counts[set] > min_count ? double(original - counts[set] + 1) / double(original - min_count)
                                           : double(2 * border.size() + min_count - counts[set]);
  }
  return weights;
}

Deletion lightest(const Exposure& in_row, const std::vector<double>& weights) {
  Deletion best{0, std::numeric_limits<Count>::max()};
  for (std::size_t item = 0; item < in_row.size(); ++item) {
    double weight = 0;
    for (const std::uint32_t set : in_row[item]) weight += weights[set];
    // Doubles that are not negative are in the order of their bits.
    const auto cost = std::bit_cast<Count>(weight);
    if (cost < best.cost) best = {item, cost};
  }
  return best;
}

}  // namespace

std::vector<Edit> weighted_border_edits(const Communicator& ranks, const HidingProblem& problem,
                                        const Borders& borders) {
  std::vector<SensitiveSet> sets = borders.sensitive;
  std::ranges::stable_sort(sets, {},
                           [](const SensitiveSet& set) { return std::tuple(-Count(set.items.size()), set.count); });
  const auto strategy = [&](const std::vector<Count>& counts, const Exposure&) -> DeletionRule {
    return [weights = weights_of(borders.positive, counts, problem.stated.min_count)](const Exposure& in_row) {
      return lightest(in_row, weights);
    };
  };
  return walk_border(ranks, problem, sets, borders.positive, strategy);
}

}  // namespace ruleveil::classic
