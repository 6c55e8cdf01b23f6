#pragma once

#include "workflow/rule_job.hpp"

namespace ruleveil {

struct CompareJob : RuleJob {
  std::vector<std::string> methods;  // by default, all that can honour the request
  Count seeds = 1;                   // counted up from the request's
};

// Runs the methods on one reading and one mining of the data. It writes no release, since two releases of the same data
// undo each other. Collective.
Comparison run_compare(Runtime& runtime, const CompareJob& job);

}  // namespace ruleveil
