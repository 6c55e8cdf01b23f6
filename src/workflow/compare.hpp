#pragma once

#include "workflow/rule_job.hpp"

namespace ruleveil {

struct CompareJob : RuleJob {
  std::vector<std::string> methods;  // by default, all that can honour the request
  Count seeds = 1;                   // counted up from the request's
  Sweep sweep;
};

// Runs the methods on one reading of the data, which is mined once for each step of the sweep. It writes no release,
// since two releases of the same data undo each other. Collective.
Comparison run_compare(Runtime& runtime, const CompareJob& job);

}  // namespace ruleveil
