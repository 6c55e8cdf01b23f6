#pragma once

#include "workflow/record_job.hpp"

namespace ruleveil {

struct RandomizeJob : RecordJob {
  Fraction keep = {9, 10};
  Count max_items = 200'000'000;  // in the release, as expected
};

// Publishes the data with every cell kept or changed by chance. Collective.
RecordReport run_randomize(Runtime& runtime, const RandomizeJob& job);

}  // namespace ruleveil
