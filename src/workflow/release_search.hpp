#pragma once

#include "hiding/pipeline.hpp"
#include "io/database_file.hpp"

namespace ruleveil {

// Searches for a plan, and refuses one whose edits would show in another column of the releases at `paths`. The
// columns are studied in `data`, which may have more rows than the pipeline's. Collective.
CheckedPlan search_for_release(Runtime& runtime, const LoadedDatabase& data, const std::vector<std::string>& paths,
                               Pipeline& pipeline, const HidingRequest& request);

}  // namespace ruleveil
