#pragma once

#include <string>
#include <string_view>

#include "parallel/communicator.hpp"

namespace ruleveil {

// A text is cut at fixed distances from its start, and each block becomes one gzip member. So the compressed bytes do
// not depend on which rank held which part of the text.
struct GzipBlocks {
  std::string members;    // this rank's full blocks, compressed
  std::string remainder;  // the text after the last full block, on all ranks
};

// Compresses the text that is `carried` (the same on all ranks) and then every rank's bytes. Collective.
GzipBlocks compress_blocks(const Communicator& ranks, std::string_view carried, std::string_view bytes);

std::string gzip_member(std::string_view text);

}  // namespace ruleveil
