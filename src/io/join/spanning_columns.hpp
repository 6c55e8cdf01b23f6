#pragma once

#include "io/database_file.hpp"

namespace ruleveil::join {

// For a release in parts: refuses carried columns that would show an edit of one of `items`, be it in their own part or
// in another. Collective.
void check_carried_in_parts(Runtime& runtime, const LoadedDatabase& data, ItemSpan items);

}  // namespace ruleveil::join
