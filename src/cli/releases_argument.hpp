#pragma once

#include "cli/values.hpp"
#include "workflow/verify.hpp"

namespace ruleveil::cli {

inline Option releases_argument(VerifyJob& job) {
  return required(repeatable({"RELEASE", "FILE",
                              "The release, whichever tool made it, or all that one recipient has, the oldest first",
                              texts_into(job.releases)}));
}

}  // namespace ruleveil::cli
