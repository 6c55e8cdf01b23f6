#pragma once

#include "hiding/problem.hpp"
#include "parallel/runtime.hpp"

namespace ruleveil {

// The columns in which an edit must leave no gap: those of a table or, unless `is_literal`, those that the items of
// baskets form. A plain item then has a column to itself, past the named ones. Collective.
Columns columns_of(const Communicator& ranks, const Database& data, bool is_literal);

// The same for a request, with a note on any that are hidden. Collective.
Columns columns_to_respect(Runtime& runtime, const Database& data, const HidingRequest& request);

inline bool is_cell(Item item, const Columns& columns) {
  return !columns.names.empty() && columns.of_item[item] < columns.names.size();
}

}  // namespace ruleveil
