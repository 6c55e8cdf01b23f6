#pragma once

#include "workflow/checkpoint.hpp"
#include "workflow/hide.hpp"
#include "workflow/job_inputs.hpp"

namespace ruleveil {

// The part of `hide --sent` between reading and publishing. It edits only the rows that were not sent, adds the
// releases to `outputs`, and judges every run of deliveries that ends with this one. The report is of all the
// deliveries together. Collective.
HidingReport hide_new_rows(Runtime& runtime, const HideJob& job, JobInputs& inputs, CheckpointFile* checkpoint,
                           Outputs& outputs);

}  // namespace ruleveil
