#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "parallel/communicator.hpp"

namespace ruleveil {

// Takes every rank's bytes, in rank order. Collective.
using Sink = std::function<void(std::string_view bytes)>;

// A sink that sends the bytes to rank 0, which alone calls `print`.
Sink sink_on_root(const Communicator& ranks, std::function<void(std::string_view)> print);

// Deals the pieces of a long text to ranks and threads, a few at a time, and hands them to the sink in order. `spell`
// appends a piece to an empty string. Collective.
void write_pieces(const Communicator& ranks, Count pieces,
                  const std::function<void(Count piece, int thread, std::string& text)>& spell, const Sink& sink);

}  // namespace ruleveil
