#pragma once

#include "core/itemset_table.hpp"
#include "parallel/communicator.hpp"
#include "ruleveil/partition.hpp"
#include "ruleveil/rule.hpp"

namespace ruleveil {

// The rows that hold each itemset, frequent or not, over all ranks. Collective.
std::vector<Count> count_itemsets(const Communicator& ranks, const Partition& rows, std::span<const Itemset> itemsets);

// The same for the itemsets of a table, whatever counts it has for them. Collective.
std::vector<Count> recount(const Communicator& ranks, const Partition& rows, const ItemsetTable& table);

// The same for the whole and the antecedent of each rule. Collective.
std::vector<RuleCounts> count_rules(const Communicator& ranks, const Partition& rows, std::span<const Rule> rules);

}  // namespace ruleveil
