#pragma once

#include <optional>
#include <string>
#include <vector>

#include "parallel/communicator.hpp"

namespace ruleveil {

// One SHA-256 cannot be shared among ranks, so a larger file than `most_whole` is summed in pieces.
struct ChecksumSizes {
  Count most_whole = Count{256} << 20;
  Count piece = Count{16} << 20;
};

struct FileChecksum {
  // As `sha256sum FILE` prints it or, of pieces, `split -b PIECE --filter=sha256sum FILE | sha256sum`. Nothing for
  // standard input or a pipe, whose bytes cannot be read again.
  std::optional<std::string> sha256;
  bool is_of_pieces = false;
};

// Files of up to one piece need be visible to rank 0 alone. Collective.
std::vector<FileChecksum> checksums_of(const Communicator& ranks, const std::vector<std::string>& paths,
                                       ChecksumSizes sizes = {});

}  // namespace ruleveil
