#pragma once

#include <map>
#include <set>
#include <string_view>

#include "core/random.hpp"
#include "parallel/communicator.hpp"
#include "ruleveil/database.hpp"
#include "ruleveil/thresholds.hpp"

// Small databases over the items a to z, and the plainest possible mining of them.
namespace ruleveil::test {

using Rows = std::vector<Itemset>;

Itemset items_of(std::string_view letters);  // "abd"
Rows rows_of(std::string_view words);        // "abc abd b"
Rule rule_of(std::string_view text);         // "ab>c"

// No row is empty, and items differ in frequency.
Rows random_rows(Random& random, Count rows, Item items, double density);

// This rank's share of the rows, with a dictionary of all 26 letters.
Database database_of(const Communicator& ranks, const Rows& rows);
// The rows of all ranks.
Rows gathered(const Communicator& ranks, const Partition& rows);

std::map<Itemset, Count> brute_force_itemsets(const Rows& rows, Count min_count);
std::set<Rule> brute_force_rules(const Rows& rows, const Thresholds& thresholds);

}  // namespace ruleveil::test
