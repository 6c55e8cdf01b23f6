#pragma once

#include "cli/command.hpp"
#include "io/read_options.hpp"

namespace ruleveil::cli {

// The positional DATA: one file, or several of one layout.
Option data_argument(std::vector<std::string>& paths);

// --layout and the other options on how to read it, spelled alike in every command.
std::vector<Option> reading_options(ReadOptions& options);

// With --join, the files of a command line such as `a.csv b.csv out-{name}.csv` are several parts and then releases,
// though only the first was taken for the data. A release whose files are listed gets their pattern.
void divide_parts_and_releases(std::vector<std::string>& data, std::vector<std::string>& releases);

// For commands that judge a release which another tool may have saved.
std::vector<Option> release_options(ReleaseOptions& options);

}  // namespace ruleveil::cli
