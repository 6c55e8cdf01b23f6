// Sun and Yu, 2005 and 2007.
#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>

#include "hiding/classic/border_walk.hpp"
#include "hiding/classic/edit_kinds.hpp"
#include "hiding/method.hpp"

namespace ruleveil {
namespace {

using namespace classic;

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

HidingPlan plan(Runtime& runtime, const HidingProblem& problem) {
  require_removals(problem);
  return hide_itemsets(runtime.ranks, problem, [&](const Borders& borders) -> HidingPlan {
    std::vector<SensitiveSet> sets = borders.sensitive;
    std::ranges::stable_sort(sets, {},
                             [](const SensitiveSet& set) { return std::tuple(-Count(set.items.size()), set.count); });
    const auto strategy = [&](const std::vector<Count>& counts, const Exposure&) -> DeletionRule {
      return [weights = weights_of(borders.positive, counts, problem.stated.min_count)](const Exposure& in_row) {
        return lightest(in_row, weights);
      };
    };
    return {walk_border(runtime.ranks, problem, sets, borders.positive, strategy)};
  });
}

}  // namespace

HidingMethod border_method() {
  return {"border",
          "removes what weighs least on the border of the kept itemsets",
          {.edits = true, .freeze = true},
          {},
          plan};
}

}  // namespace ruleveil
