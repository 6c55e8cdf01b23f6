#pragma once

#include "core/itemset_table.hpp"

namespace ruleveil {

enum class ItemsetKind { frequent, closed, maximal };

// The positions, ascending, of the itemsets of that kind: a closed one has no superset in the table with its count,
// and a maximal one has none at all. The table may lack any itemset that is not of the kind.
std::vector<Count> positions_of_kind(const ItemsetTable& table, ItemsetKind kind);

}  // namespace ruleveil
