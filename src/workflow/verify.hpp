#pragma once

#include "workflow/rule_job.hpp"

namespace ruleveil {

struct VerifyJob : RuleJob {
  std::string release;
};

// Judges a release, whichever tool made it. The reports are written whatever the verdict. Collective.
HidingReport run_verify(Runtime& runtime, const VerifyJob& job);

}  // namespace ruleveil
