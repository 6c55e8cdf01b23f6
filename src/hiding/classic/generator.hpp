#pragma once

#include "hiding/classic/row_tally.hpp"

namespace ruleveil::classic {

struct GeneratorGoal {
  Count rows = 0;
  Count min_count = 0;  // every kept itemset is first raised to this
  Count ceiling = 0;    // no other itemset may reach this
  Columns columns;      // no row gets two items of one
};

// Rows, some perhaps empty, whose counts come as near to those of `kept` as a greedy choice gets. It sees nothing else
// of the data. `kept` must hold every subset of its members. `between_steps` may throw, to give up.
RowTally generate_rows(const ItemsetTable& kept, const GeneratorGoal& goal, const std::function<void()>& between_steps);

}  // namespace ruleveil::classic
