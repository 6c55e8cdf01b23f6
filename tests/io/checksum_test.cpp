#include "io/checksum.hpp"

#include <fstream>

#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/world.hpp"

namespace ruleveil::test {

// The sums are those of sha256sum, and of `split -b 3 --filter=sha256sum FILE | sha256sum`.
TEST_CASE("a file is summed whole or in pieces, as the usual tools would", "[ranks]") {
  const Scratch scratch(world());
  const std::vector<std::string> paths = {scratch / "empty", scratch / "whole", scratch / "long", "-"};
  world().on_root([&] {
    std::ofstream(paths[0]) << "";
    std::ofstream(paths[1]) << "abcdef";
    std::ofstream(paths[2]) << "abcdefghij";
  });
  const std::vector<FileChecksum> sums = checksums_of(world(), paths, {.most_whole = 6, .piece = 3});
  CHECK(sums[0].sha256 == "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  CHECK(sums[1].sha256 == "bef57ec7f53a6d40beb640a780a639c83bc29ac8a9816f1fc6c5c6dcd93c4721");
  CHECK_FALSE(sums[1].is_of_pieces);
  CHECK(sums[2].sha256 == "2c4841ec0f33394664db15fa62d89e313a7ebf56bc2dfe640fd2cc3eeb61a608");
  CHECK(sums[2].is_of_pieces);
  CHECK_FALSE(sums[3].sha256);
}

}  // namespace ruleveil::test
