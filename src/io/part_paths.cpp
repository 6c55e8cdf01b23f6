#include "io/part_paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>

#include "io/staged_file.hpp"

namespace ruleveil {
namespace {

constexpr std::string_view placeholder = "{name}";

// A colon is spelled otherwise in a temporary name, which the temporary pattern would then miss.
std::string name_of(const std::string& part, bool with_extensions) {
  std::filesystem::path name = std::filesystem::path(part).filename();
  if (!with_extensions) name = (is_compressed(part) ? name.stem() : name).stem();
  std::string text = name;
  std::ranges::replace(text, ':', '-');
  return text;
}

}  // namespace

bool is_pattern(const std::string& path) { return path.find(placeholder) != std::string::npos; }

std::vector<std::string> part_paths(const std::string& pattern, const std::vector<std::string>& parts) {
  if (parts.empty()) {
    throw input_error(
        fmt::format("{} names a file for each part, but only edits of data that is read with --join are written in "
                    "parts; name one file",
                    pattern));
  }
  std::vector<std::string> paths;
  for (const std::string& part : parts) {
    std::string path =
        boost::algorithm::replace_all_copy(pattern, placeholder, name_of(part, pattern.ends_with(placeholder)));
    if (const auto twin = std::ranges::find(paths, path); twin != paths.end()) {
      throw input_error(
          fmt::format("{} would stand for both {} and {}; rename one", path, parts[twin - paths.begin()], part));
    }
    paths.push_back(std::move(path));
  }
  return paths;
}

std::vector<std::string> with_part_paths(const std::vector<std::string>& paths, const std::vector<std::string>& parts) {
  std::vector<std::string> all;
  for (const std::string& path : paths) {
    std::ranges::move(is_pattern(path) ? part_paths(path, parts) : std::vector{path}, std::back_inserter(all));
  }
  return all;
}

std::optional<std::string> pattern_of(const std::vector<std::string>& paths, const std::vector<std::string>& parts) {
  for (const bool with_extensions : {false, true}) {
    const std::string name = name_of(parts.front(), with_extensions);
    for (const std::string& path : paths) {
      for (std::size_t at = path.find(name); at != std::string::npos; at = path.find(name, at + 1)) {
        const std::string pattern = std::string(path).replace(at, name.size(), placeholder);
        if (std::ranges::is_permutation(part_paths(pattern, parts), paths)) return pattern;
      }
    }
  }
  return std::nullopt;
}

}  // namespace ruleveil
