#pragma once

#include "io/text/row_walker.hpp"

namespace ruleveil::text {

// Asks the ranks that hold some records, by their global numbers, for something of each. `read` runs on their threads,
// and the answers are in the order of the numbers, which may repeat. Collective.
std::vector<std::string> ask_of_lines(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names,
                                      const std::vector<Count>& lines,
                                      const std::function<void(RowWalker& walker, ByteWriter& answer)>& read);

}  // namespace ruleveil::text
