#pragma once

#include "hiding/problem.hpp"
#include "workflow/outputs.hpp"

namespace ruleveil {

// Writes the files, and replaces the release by what is read back from them. Each is compared with what was meant by
// its digest, so that there is never a second copy of the rows, and mining one of them is mining them all. Collective.
std::vector<const StagedFile*> write_and_read_back(Runtime& runtime, const std::vector<std::string>& paths,
                                                   const HidingPlan& plan, LoadedDatabase& release, Outputs& outputs);

}  // namespace ruleveil
