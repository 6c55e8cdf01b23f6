#pragma once

#include "parallel/runtime.hpp"

namespace ruleveil::test {

// All ranks of this test program: one, or three for the cases tagged [ranks].
const Communicator& world();

// A silent runtime. Pass Communicator() for a lone rank, to compare its answer with that of all ranks.
inline Runtime runtime_on(const Communicator& ranks) {
  static Progress silence;
  return {ranks, silence};
}

}  // namespace ruleveil::test
