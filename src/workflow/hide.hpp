#pragma once

#include "workflow/rule_job.hpp"

namespace ruleveil {

struct HideJob : RuleJob {
  std::vector<std::string> releases;  // none, for a study that wants only the reports
  std::vector<std::string> sent;      // releases of some of the data's rows that have gone out, the oldest first
  bool only_new = false;              // whether the releases leave out the rows that were sent
  bool stop_erasing = false;  // whether the owner knows that the sent rows are erased, and the new ones will not be
  std::string checkpoint;
};

// Hides the secrets, and publishes the releases and reports only once the releases are read back and found sound.
// Collective.
HidingReport run_hide(Runtime& runtime, const HideJob& job);

// The last line of its summary.
std::string closing_advice(const HideJob& job);

}  // namespace ruleveil
