#include "mining/frequent.hpp"

#include "mining/search.hpp"

namespace ruleveil {

using namespace mining;

ItemsetTree mine_frequent_tree(Runtime& runtime, const Partition& rows, Item item_count, Count min_count,
                               const MiningLimits& limits) {
  SearchGoal goal{min_count, limits};
  return ItemsetTree(search_itemsets(runtime, rows, item_count, goal));
}

ItemsetTable mine_frequent(Runtime& runtime, const Partition& rows, Item item_count, Count min_count,
                           const MiningLimits& limits) {
  const ItemsetTree tree = mine_frequent_tree(runtime, rows, item_count, min_count, limits);
  ItemsetTable table;
  runtime.ranks.agree([&] { table = tree.table(limits); });
  return table;
}

ItemsetTable mine_closed_candidates(Runtime& runtime, const Partition& rows, Item item_count, Count min_count,
                                    const MiningLimits& limits) {
  SearchGoal goal{min_count, limits, false};
  const Branches branches = search_itemsets(runtime, rows, item_count, goal);
  ItemsetTable table;
  runtime.ranks.agree([&] { table = family_unions(branches, limits); });
  return table;
}

}  // namespace ruleveil
