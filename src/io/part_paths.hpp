#pragma once

#include <optional>
#include <string>
#include <vector>

// Patterns such as out-{name}.csv, which name a file for each part of data that is split by columns.
namespace ruleveil {

bool is_pattern(const std::string& path);

// The pattern's file for each of the parts. {name} is a part's file name, without its extensions unless it ends the
// pattern.
std::vector<std::string> part_paths(const std::string& pattern, const std::vector<std::string>& parts);

// The paths, with the parts' files in place of each pattern.
std::vector<std::string> with_part_paths(const std::vector<std::string>& paths, const std::vector<std::string>& parts);

// The pattern that names these files for the parts, in any order, if there is one.
std::optional<std::string> pattern_of(const std::vector<std::string>& paths, const std::vector<std::string>& parts);

}  // namespace ruleveil
