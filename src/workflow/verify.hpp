#pragma once

#include "workflow/rule_job.hpp"

namespace ruleveil {

struct VerifyJob : RuleJob {
  std::vector<std::string> releases;  // those that one recipient has, the oldest first
};

// Judges releases, whichever tool made them. The reports are written whatever the verdict. Collective.
HidingReport run_verify(Runtime& runtime, const VerifyJob& job);

}  // namespace ruleveil
