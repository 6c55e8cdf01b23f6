#pragma once

#include <functional>

#include "io/staged_file.hpp"
#include "parallel/runtime.hpp"

namespace ruleveil::text {

class TextShare;

// Appends the text of one batch. It gives the same text when called again.
using FormatBatch = std::function<void(Count batch, int thread, std::string& text)>;

// Appends every rank's batches in order, and threads format them. Little text is held at a time, unless the rank has
// many `mined_items`: the text may take the room that mining needed for its copy of those. It takes much less if
// each batch is a block of `source` with a few lines changed. Collective.
void write_batches(Runtime& runtime, StagedFile& file, Count batches, const FormatBatch& format, Count mined_items = 0,
                   const TextShare* source = nullptr);

}  // namespace ruleveil::text
