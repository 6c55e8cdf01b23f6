#include "io/hdf5.hpp"

#include <fstream>

#include "support/catch.hpp"
#include "support/examples.hpp"
#include "support/scratch.hpp"
#include "support/world.hpp"

namespace ruleveil::test {
namespace {

void save(const std::string& path, const Database& database) {
  StagedFile file(world(), path, Audience::recipient);
  write_hdf5(world(), file, database);
  file.publish();
}

Database small_table() {
  Database table = database_of(world(), rows_of("bx dz"));
  table.columns.names = {"early", "späte"};
  for (Item item = 0; item < table.dictionary.size(); ++item) table.columns.of_item.push_back(item < 13 ? 0 : 1);
  return table;
}

}  // namespace

TEST_CASE("HDF5 keeps rows and columns, and drops the items that no row holds", "[ranks]") {
  const Scratch scratch(world());
  save(scratch / "table.h5", small_table());
  const Database read = read_hdf5(world(), scratch / "table.h5");
  CHECK(read.dictionary.names() == std::vector<std::string>{"b", "d", "x", "z"});
  CHECK(gathered(world(), read.rows) == rows_of("ac bd"));
  CHECK(read.columns.names == small_table().columns.names);
  CHECK(read.columns.of_item == std::vector<std::uint32_t>{0, 0, 1, 1});
}

TEST_CASE("HDF5 keeps partitions that share chunks", "[ranks]") {
  const Scratch scratch(world());
  Random random({3});
  const Database written = database_of(world(), random_rows(random, 50'000, 26, 0.5));
  save(scratch / "rows.h5", written);
  const Database read = read_hdf5(world(), scratch / "rows.h5");
  CHECK(read.dictionary == written.dictionary);
  CHECK(read.rows == written.rows);
  CHECK_FALSE(read.is_table());
}

TEST_CASE("no flipped byte of an HDF5 file changes what is read") {
  const Scratch scratch(world());
  const std::string path = scratch / "table.h5";
  save(path, small_table());
  const Database sound = read_hdf5(world(), path);
  std::fstream file(path);
  const auto flip = [&](Count place) {
    const int byte = file.seekg(place).get();
    file.seekp(place).put(char(byte ^ 1)).flush();
  };
  Count refused = 0;
  for (Count place = 0; place < Count(std::filesystem::file_size(path)); place += 3) {
    flip(place);
    try {
      const Database read = read_hdf5(world(), path);
      CHECK((read.rows == sound.rows && read.dictionary == sound.dictionary &&
             read.columns.names == sound.columns.names && read.columns.of_item == sound.columns.of_item));
    } catch (const Error& error) {
      CHECK(error.status() == ExitStatus::bad_input);
      ++refused;
    }
    flip(place);
  }
  CHECK(refused > 100);
}

}  // namespace ruleveil::test
