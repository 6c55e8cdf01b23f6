#pragma once

#include "audit/near_misses.hpp"
#include "hiding/criteria.hpp"
#include "ruleveil/verdict.hpp"

namespace ruleveil {

// Looks for the secrets in a release as a recipient would. `verdict` is the release's, by these criteria. Unknown cells
// are skipped, as most miners do. Collective.
Audit audit_release(Runtime& runtime, Database data, Database release, const Criteria& criteria, const Verdict& verdict,
                    const NearMissBudget& budget = {});

// Only the marks that it would find. Collective.
std::vector<Mark> marks_of(const Communicator& ranks, Database data, Database release);

}  // namespace ruleveil
