#include "io/checksum.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <memory>

#include "io/text/byte_file.hpp"
#include "parallel/threads.hpp"
#include "ruleveil/error.hpp"

namespace ruleveil {
namespace {

using Digest = std::array<std::uint64_t, 4>;

class Sha256 {
 public:
  Sha256() { check(state_ && EVP_DigestInit_ex(state_.get(), EVP_sha256(), nullptr) == 1); }

  void add(std::string_view bytes) { check(EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size()) == 1); }
  Digest finish() {
    Digest digest{};
    check(EVP_DigestFinal_ex(state_.get(), reinterpret_cast<unsigned char*>(digest.data()), nullptr) == 1);
    return digest;
  }

 private:
  static void check(bool is_done) {
    if (!is_done) throw machine_error("OpenSSL cannot compute a SHA-256");
  }

  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

std::string in_hexadecimal(const Digest& digest) {
  return fmt::format("{:02x}", fmt::join(std::bit_cast<std::array<std::uint8_t, sizeof(Digest)>>(digest), ""));
}

struct FilePiece {
  std::size_t file = 0;
  Count begin = 0;
  Count end = 0;
  int rank = 0;
};

// None for what is no regular file.
std::vector<FilePiece> pieces_of(const std::vector<std::string>& paths, ChecksumSizes sizes, int ranks) {
  std::vector<FilePiece> pieces;
  int turn = 0;
  for (std::size_t file = 0; file < paths.size(); ++file) {
    std::error_code unreadable;
    if (paths[file] == "-" || !std::filesystem::is_regular_file(paths[file], unreadable)) continue;
    const Count size = text::ByteFile(paths[file]).size();
    const Count step = size > sizes.most_whole ? sizes.piece : size;
    Count begin = 0;
    do {
      pieces.push_back({file, begin, std::min(size, begin + step), size > sizes.piece ? turn++ % ranks : 0});
    } while ((begin += step) < size);
  }
  return pieces;
}

Digest digest_of_piece(const std::string& path, const FilePiece& piece) {
  constexpr Count bytes_of_read = 1 << 20;
  const text::ByteFile file(path);
  Sha256 sum;
  std::string bytes;
  for (Count begin = piece.begin; begin < piece.end; begin += bytes_of_read) {
    file.read(begin, std::min(piece.end, begin + bytes_of_read), bytes);
    sum.add(bytes);
  }
  return sum.finish();
}

FileChecksum checksum_from(const std::vector<Digest>& pieces) {
  if (pieces.empty()) return {};
  if (pieces.size() == 1) return {in_hexadecimal(pieces.front())};
  Sha256 sum;
  for (const Digest& piece : pieces) sum.add(in_hexadecimal(piece) + "  -\n");
  return {in_hexadecimal(sum.finish()), true};
}

}  // namespace

std::vector<FileChecksum> checksums_of(const Communicator& ranks, const std::vector<std::string>& paths,
                                       ChecksumSizes sizes) {
  std::vector<FilePiece> pieces;
  ranks.on_root([&] { pieces = pieces_of(paths, sizes, ranks.size()); });
  ranks.broadcast(pieces);
  std::vector<Digest> digests(pieces.size());
  ranks.agree([&] {
    parallel_for(std::ssize(pieces), [&](Count place, int) {
      if (pieces[place].rank == ranks.rank())
        digests[place] = digest_of_piece(paths[pieces[place].file], pieces[place]);
    });
  });
  ranks.bitwise_or({reinterpret_cast<std::uint64_t*>(digests.data()), digests.size() * Digest().size()});
  std::vector<std::vector<Digest>> by_file(paths.size());
  for (std::size_t place = 0; place < pieces.size(); ++place) by_file[pieces[place].file].push_back(digests[place]);
  std::vector<FileChecksum> checksums(paths.size());
  std::ranges::transform(by_file, checksums.begin(), checksum_from);
  return checksums;
}

}  // namespace ruleveil
