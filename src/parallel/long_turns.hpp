#pragma once

namespace ruleveil {

// Asks that the calling thread, and those that it starts, keep a shared core for longer at a time, so that they refill
// its caches less often. Linux grants this from version 6.12 on.
void ask_for_long_turns();

}  // namespace ruleveil
