#pragma once

#include "io/list_text.hpp"

namespace ruleveil {

// Itemsets or rules in aligned columns, for a person to read, with labels in place of names.
std::string list_table(const ListColumns& columns, Count lines, const LineAt& line_at);

}  // namespace ruleveil
