#pragma once

#include "hiding/runs.hpp"
#include "workflow/verify.hpp"

namespace ruleveil {

using VisitRelease = std::function<void(const std::string& path, const Database& release)>;

// Reads a job's releases one at a time, shows each to `visit`, and returns the last version of each row. If there are
// several, each must fit the data's rows. `leaks` then gets the secrets that are exposed in one of them, in a run of
// deliveries or in the union of each row's versions, and those at which their differences point. Collective.
Database pool_releases(Runtime& runtime, const VerifyJob& job, const LoadedDatabase& data, const HidingRequest& request,
                       const Baseline& baseline, const VisitRelease& visit, std::vector<Leak>& leaks);

// For messages. `paths` has the file of each delivery.
std::string name_of_run(const ExposedRun& run, const std::vector<std::string>& paths);

}  // namespace ruleveil
