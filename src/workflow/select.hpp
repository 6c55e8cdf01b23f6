#pragma once

#include "io/read_options.hpp"
#include "parallel/runtime.hpp"
#include "selection/candidates.hpp"

namespace ruleveil {

struct SelectJob {
  std::vector<std::string> inputs;
  ReadOptions reading;
  StatedThresholds thresholds;
  std::vector<std::string> anchors;     // names of items
  selection::SelectionRequest request;  // without the anchors and the thresholds
  std::vector<std::string> outputs;
};

// Proposes rules to hide, and writes them to the outputs. Returns them as a rule file. Collective.
std::string run_select(Runtime& runtime, const SelectJob& job);

}  // namespace ruleveil
