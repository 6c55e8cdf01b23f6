#include <charconv>

#include "fuzz/targets.hpp"
#include "io/database_file.hpp"
#include "io/hdf5_library.hpp"

// The HDF5 library writes a sound file from the input, so that what is tried is our reading of its contents. A line
// is a name, a letter for the type, one for the shape, and values: `/transactions/indptr q1 0 2 3`. A name without a
// slash is an attribute.
namespace ruleveil::fuzz {
namespace {

using namespace hdf5;

Handle stored_type(char letter) {
  switch (letter) {
    case 's': return string_type(8);
    case 'S': return string_type(2);
    case 'v': return string_type(H5T_VARIABLE);
    case 'a': return Handle(H5Tcopy(H5T_C_S1));
    case 'b': return Handle(H5Tcopy(H5T_STD_I8LE));
    case 'u': return Handle(H5Tcopy(H5T_STD_U32BE));
    case 'U': return Handle(H5Tcopy(H5T_STD_U64LE));
    case 'f': return Handle(H5Tcopy(H5T_IEEE_F64LE));
    default: return Handle(H5Tcopy(H5T_STD_I64LE));
  }
}

Handle stored_space(char letter, hsize_t length) {
  const std::array<hsize_t, 2> matrix = {length, 1};
  const hsize_t unlimited = H5S_UNLIMITED;
  if (letter == '0') return Handle(H5Screate(length == 1 ? H5S_SCALAR : H5S_NULL));
  return Handle(H5Screate_simple(letter == '2' ? 2 : 1, matrix.data(), letter == '+' ? &unlimited : nullptr));
}

// The values as the library takes them for that type. The pointers of varying strings lead into `words`.
std::string packed(const std::vector<std::string>& words, hid_t type) {
  ByteWriter values;
  std::string texts;
  for (const std::string& word : words) {
    if (H5Tget_class(type) != H5T_STRING) {
      Count number = 0;
      std::from_chars(word.data(), word.data() + word.size(), number);
      values.put(number);
    } else if (H5Tis_variable_str(type) > 0) {
      values.put(reinterpret_cast<std::uintptr_t>(word.c_str()));
    } else {
      texts += (word + std::string(H5Tget_size(type), '\0')).substr(0, H5Tget_size(type));
    }
  }
  return values.bytes() + texts;
}

void add_entry(hid_t file, std::string_view line) {
  const std::string name(cut_off(line, " "));
  const std::string letters = std::string(cut_off(line, " ")) + "q1";
  std::vector<std::string> words;
  while (!line.empty()) words.emplace_back(cut_off(line, " "));
  const Handle type = stored_type(letters[0]);
  const Handle space = stored_space(letters[1], words.size());
  const hid_t given = H5Tget_class(type) == H5T_STRING ? hid_t(type) : H5T_NATIVE_INT64;
  const std::string values = packed(words, type);
  if (!name.starts_with('/')) {
    const Handle attribute(H5Acreate2(file, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
    checked(H5Awrite(attribute, given, values.data()));
    return;
  }
  const Handle with_groups(H5Pcreate(H5P_LINK_CREATE));
  const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
  checked(H5Pset_create_intermediate_group(with_groups, 1));
  const hsize_t chunk = 4;
  if (letters[1] == '+') checked(H5Pset_chunk(layout, 1, &chunk));
  const Handle dataset(H5Dcreate2(file, name.c_str(), type, space, with_groups, layout, H5P_DEFAULT));
  checked(H5Dwrite(dataset, given, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  // It claims a length that it does not store: ten times as much for each further letter.
  hsize_t claimed = words.size();
  for (std::size_t place = 4; place < std::min<std::size_t>(letters.size(), 18); ++place) claimed *= 10;
  if (letters[1] == '+') checked(H5Dset_extent(dataset, &claimed));
}

std::string saved_hdf5(const std::string& name, std::string_view lines) {
  const Handle access = file_access();
  const Handle file(H5Fcreate(scratch_path(name).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
  while (!lines.empty()) {
    try {
      add_entry(file, cut_off(lines, "\n"));
    } catch (const Failure&) {
      // No file could hold that line.
    }
  }
  return scratch_path(name);
}

}  // namespace

void read_hdf5_contents(std::string_view input) {
  std::vector paths{saved_hdf5("first.h5", cut_off(input, next_file))};
  if (!input.empty()) paths.push_back(saved_hdf5("second.h5", input));
  Runtime runtime = lone_runtime();
  const Database database = read_database(runtime, paths, {}).database;
  require_well_formed(database);
  StagedFile copy(runtime.ranks, scratch_path("copy.h5"), Audience::recipient);
  require_success("a database that was read can be written and read", [&] {
    write_database(runtime, copy, database);
    require(read_database(runtime, {copy.temporary_path()}, {}).database.rows.offsets == database.rows.offsets,
            "a copy has the same rows");
  });
}

}  // namespace ruleveil::fuzz
