#include "mining/frequent.hpp"

#include "mining/counting.hpp"
#include "mining/levelwise.hpp"

namespace ruleveil {

ItemsetTable mine_frequent(Runtime& runtime, const Partition& rows, Item item_count, Count min_count,
                           const MiningLimits& limits) {
  return mine_levelwise(item_count, min_count, limits, [&](const std::vector<Itemset>& candidates) {
    return count_itemsets(runtime.ranks, rows, candidates);
  });
}

}  // namespace ruleveil
