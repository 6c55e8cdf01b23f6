#pragma once

#include <functional>

#include "io/staged_file.hpp"
#include "parallel/runtime.hpp"

namespace ruleveil::text {

// Appends the text of one batch. It gives the same text when called again.
using FormatBatch = std::function<void(Count batch, int thread, std::string& text)>;

// Appends every rank's batches in order. Threads format them, and few are held at a time. Collective.
void write_batches(Runtime& runtime, StagedFile& file, Count batches, const FormatBatch& format);

}  // namespace ruleveil::text
