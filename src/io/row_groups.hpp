#pragma once

#include "io/database_file.hpp"

namespace ruleveil {

// A key for each of this rank's rows, the same for rows between which an item may move: they agree on the column, if
// one is named. Orders must also be of one kind, so that no returned line joins a sale, and no price for anonymous
// customers joins a named one's order. Nothing if all rows may swap. Collective.
std::optional<std::vector<std::uint64_t>> group_rows(const Communicator& ranks, const LoadedDatabase& data,
                                                     const std::string& column);

}  // namespace ruleveil
