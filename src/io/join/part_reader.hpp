#pragma once

#include "io/origin.hpp"

// Reading data that is split by columns, and its releases. Every call is collective.
namespace ruleveil::join {

// Reads and joins the files with the origin's options, and gives the origin its parts. The result has no origin.
LoadedDatabase read_parts(Runtime& runtime, const std::vector<std::string>& paths, Origin& origin);

// Reads the pattern's files, each as its part was read, and joins them. The result has no origin.
LoadedDatabase read_released_parts(Runtime& runtime, const std::string& pattern, const Origin& origin);

}  // namespace ruleveil::join
