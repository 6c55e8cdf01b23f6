#pragma once

#include "io/text/text_file.hpp"

namespace ruleveil::join {

// The options for each file: one that names a column goes to the files that have it. Refuses a name that none has, and
// --where or --label for a column that some lack. Collective.
std::vector<ReadOptions> options_of_parts(const Communicator& ranks, const std::vector<text::TextFile>& files,
                                          const ReadOptions& options);

}  // namespace ruleveil::join
