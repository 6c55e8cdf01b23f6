#include "io/checksum.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "io/text/byte_file.hpp"
#include "ruleveil/error.hpp"

namespace ruleveil {

std::optional<std::string> sha256_of(const std::string& path) {
  constexpr Count bytes_in_piece = 1 << 20;
  std::error_code unreadable;
  if (path == "-" || !std::filesystem::is_regular_file(path, unreadable)) return std::nullopt;
  const auto check = [&](bool is_done) {
    if (!is_done) throw machine_error("cannot compute the SHA-256 of " + path);
  };
  const text::ByteFile file(path);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  check(state && EVP_DigestInit_ex(state.get(), EVP_sha256(), nullptr) == 1);
  std::string piece;
  for (Count begin = 0; begin < file.size(); begin += bytes_in_piece) {
    file.read(begin, std::min(file.size(), begin + bytes_in_piece), piece);
    check(EVP_DigestUpdate(state.get(), piece.data(), piece.size()) == 1);
  }
  std::array<unsigned char, 32> digest{};
  check(EVP_DigestFinal_ex(state.get(), digest.data(), nullptr) == 1);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace ruleveil
