#pragma once

#include "io/read_options.hpp"
#include "parallel/runtime.hpp"

namespace ruleveil {

struct ConvertJob {
  std::vector<std::string> inputs;
  ReadOptions reading;
  std::vector<std::string> outputs;
};

// Writes the transactions to each output, in the format that its extension names. Collective.
void run_convert(Runtime& runtime, const ConvertJob& job);

}  // namespace ruleveil
