#pragma once

#include "io/staged_file.hpp"
#include "parallel/runtime.hpp"
#include "ruleveil/database.hpp"

// A database as plain UTF-8 baskets, one a line: FIMI's `.dat` if the separator is a space, and otherwise CSV.
namespace ruleveil::text {

// Refuses data that would not be read back as it is. Collective.
void check_baskets(const Communicator& ranks, const std::string& path, const Database& database, char separator);

// Collective.
void write_baskets(Runtime& runtime, StagedFile& file, const Database& database, char separator);

}  // namespace ruleveil::text
