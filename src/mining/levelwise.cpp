#include "mining/levelwise.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ruleveil/error.hpp"

namespace ruleveil {
namespace {

// The two subsets that were joined are known to be frequent.
bool other_subsets_are_frequent(const Itemset& candidate, const ItemsetIndex& shorter, Itemset& subset) {
  subset.assign(candidate.begin() + 1, candidate.end());
  for (std::size_t dropped = 0; dropped + 2 < candidate.size(); ++dropped) {
    if (!shorter.find(subset)) return false;
    subset[dropped] = candidate[dropped];
  }
  return true;
}

// Joins the itemsets of one length that differ only in their last item.
std::vector<Itemset> next_candidates(const ItemsetTable& level, const MiningLimits& limits) {
  const ItemsetIndex shorter(level);
  std::vector<Itemset> candidates;
  Itemset candidate;
  Itemset subset;
  for (Count first = 0; first < level.size(); ++first) {
    const ItemSpan stem = level[first];
    candidate.assign(stem.begin(), stem.end());
    candidate.emplace_back();
    for (Count second = first + 1; second < level.size(); ++second) {
      if (!std::equal(stem.begin(), stem.end() - 1, level[second].begin())) break;
      candidate.back() = level[second].back();
      if (other_subsets_are_frequent(candidate, shorter, subset)) candidates.push_back(candidate);
    }
    if (Count(candidates.size()) > limits.max_itemsets) {
      throw input_error(fmt::format(
          "there are more than {} itemsets of {} items to count; raise --min-support, give --max-length, or raise "
          "--max-itemsets",
          limits.max_itemsets, candidate.size()));
    }
  }
  return candidates;
}

}  // namespace

ItemsetTable mine_levelwise(Item item_count, Count min_count, const MiningLimits& limits,
                            const CandidateCounter& count) {
  std::vector<Itemset> candidates(item_count);
  for (Item item = 0; item < item_count; ++item) candidates[item] = {item};
  ItemsetTable frequent;
  for (Count length = 1; !candidates.empty(); ++length) {
    const std::vector<Count> counts = count(candidates);
    ItemsetTable level;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
      if (counts[index] < min_count) continue;
      level.append(candidates[index], counts[index]);
      frequent.append(candidates[index], counts[index]);
    }
    limits.check_itemsets(frequent.size());
    if (length == limits.max_length) break;
    candidates = next_candidates(level, limits);
  }
  return frequent;
}

}  // namespace ruleveil
