#pragma once

#include <optional>
#include <string>

namespace ruleveil {

// As `sha256sum` prints it. Nothing for standard input or a pipe, whose bytes cannot be read again.
std::optional<std::string> sha256_of(const std::string& path);

}  // namespace ruleveil
