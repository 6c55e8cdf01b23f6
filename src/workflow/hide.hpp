#pragma once

#include "workflow/rule_job.hpp"

namespace ruleveil {

struct HideJob : RuleJob {
  std::vector<std::string> releases;  // none, for a study that wants only the reports
  std::string checkpoint;
};

// Hides the secrets, and publishes the releases and reports only once the releases are read back and found sound.
// Collective.
HidingReport run_hide(Runtime& runtime, const HideJob& job);

}  // namespace ruleveil
