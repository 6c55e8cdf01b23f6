#include <fmt/core.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <optional>

#include "core/soundness.hpp"
#include "io/hdf5.hpp"
#include "io/hdf5_library.hpp"
#include "io/item_numbers.hpp"
#include "io/text/byte_file.hpp"
#include "parallel/huge_pages.hpp"
#include "parallel/threads.hpp"

// Ranks read without MPI-IO, so that one which meets damage can stop and tell the others.
namespace ruleveil {
namespace {

using namespace hdf5;

void require(bool condition, std::string_view subject, std::string_view fault) {
  if (!condition) throw Failure{fmt::format("{} {}", subject, fault)};
}

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), std::int32_t(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

// Other writers, such as h5py, store strings of varying length. `read` fills a buffer with values of a type.
std::vector<std::string> read_strings(hid_t stored_type, Count count, const std::function<void(hid_t, void*)>& read) {
  std::vector<std::string> strings;
  const bool varying = checked(H5Tis_variable_str(stored_type)) > 0;
  const std::size_t width = varying ? H5T_VARIABLE : H5Tget_size(stored_type);
  const Handle type = string_type(width);
  checked(H5Tset_cset(type, H5Tget_cset(stored_type)));
  if (varying) {
    std::vector<char*> texts(count);
    read(type, texts.data());
    for (char* text : texts) {
      strings.emplace_back(text == nullptr ? "" : text);
      H5free_memory(text);
    }
    return strings;
  }
  std::string padded(count * width, '\0');
  read(type, padded.data());
  for (Count index = 0; index < count; ++index) {
    const std::string_view text(padded.data() + index * width, width);
    strings.emplace_back(text.substr(0, text.find_last_not_of('\0') + 1));
  }
  return strings;
}

class Dataset {
 public:
  Dataset(hid_t file, const char* name, H5T_class_t kind)
      : name_(name), dataset_(H5Dopen2(file, name, H5P_DEFAULT)), type_(H5Dget_type(dataset_)) {
    const Handle space(H5Dget_space(dataset_));
    require(H5Sget_simple_extent_ndims(space) == 1 && H5Tget_class(type_) == kind, name,
            kind == H5T_STRING ? "is not a list of strings" : "is not a list of whole numbers");
    length_ = checked(H5Sget_simple_extent_npoints(space));
    // A tiny file may claim any length. No compression of real data comes near this ratio.
    const double most_bytes = 1e4 * double(H5Dget_storage_size(dataset_));
    require(double(length_) * double(H5Tget_size(type_)) <= most_bytes, name, "is longer than its stored data");
  }

  Count length() const { return length_; }

  // The library clamps a number that does not fit, so a signed type keeps a bad one out of range.
  template <class Number>
  std::vector<Number> numbers(Count first, Count count) const {
    std::vector<Number> values;
    resize_on_huge_pages(values, count);
    read(first, count, sizeof(Number) == 8 ? H5T_NATIVE_INT64 : H5T_NATIVE_INT32, values.data());
    return values;
  }

  std::vector<std::string> names() const {
    const Count step = 1 + Count((std::size_t{1} << 24) / H5Tget_size(type_));
    std::vector<std::string> all;
    for (Count first = 0; first < length_; first += step) {
      const Count count = std::min(step, length_ - first);
      const auto fill = [&](hid_t type, void* target) { read(first, count, type, target); };
      std::ranges::move(read_strings(type_, count, fill), std::back_inserter(all));
    }
    require(std::ranges::all_of(all, is_utf8), name_, "holds a name that is not UTF-8");
    return all;
  }

 private:
  void read(Count first, Count count, hid_t type, void* target) const {
    if (count == 0) return;
    const Slab slab(dataset_, first, count);
    checked(H5Dread(dataset_, type, slab.in_memory, slab.in_file, H5P_DEFAULT, target));
  }

  const char* name_;
  Handle dataset_;
  Handle type_;
  Count length_ = 0;
};

Handle single_attribute(hid_t file, const char* name, H5T_class_t kind) {
  const std::string subject = fmt::format("the root attribute {}", name);
  require(checked(H5Aexists(file, name)) > 0, subject, "is missing");
  Handle attribute(H5Aopen(file, name, H5P_DEFAULT));
  require(H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) == 1 &&
              H5Tget_class(Handle(H5Aget_type(attribute))) == kind,
          subject, "has the wrong type");
  return attribute;
}

void check_format(hid_t file, const std::string& path) {
  const Handle format = single_attribute(file, format_attribute, H5T_STRING);
  const auto read = [&](hid_t type, void* target) { checked(H5Aread(format, type, target)); };
  require(read_strings(Handle(H5Aget_type(format)), 1, read).front() == format_name, "its format", "is not ruleveil");
  Count version = 0;
  checked(H5Aread(single_attribute(file, version_attribute, H5T_INTEGER), H5T_NATIVE_INT64, &version));
  require(version >= 1, version_attribute, "is below 1");
  if (version > format_version) {
    throw input_error(fmt::format("{} has format_version {}, and this program reads up to {}; use a newer ruleveil",
                                  path, version, format_version));
  }
}

Partition read_rows(const Communicator& ranks, hid_t file) {
  const Dataset offsets(file, offsets_dataset, H5T_INTEGER);
  const Dataset items(file, items_dataset, H5T_INTEGER);
  require(offsets.length() > 0, offsets_dataset, "is empty");
  Partition rows{.total_rows = offsets.length() - 1};
  const Communicator::Range share = ranks.share_of(rows.total_rows);
  rows.first_row = share.begin;
  rows.offsets = offsets.numbers<Count>(share.begin, share.end - share.begin + 1);
  const Count first = rows.offsets.front();
  const Count end = rows.offsets.back();
  require(std::ranges::is_sorted(rows.offsets) && (share.begin == 0 ? first == 0 : first >= 0) &&
              (share.end == rows.total_rows ? end == items.length() : end <= items.length()),
          offsets_dataset, "does not rise from 0 to the length of indices");
  for (Count& offset : rows.offsets) offset -= first;
  rows.items = items.numbers<Item>(first, end - first);
  return rows;
}

// `number` gives each stored item's place in the dictionary.
void renumber(Partition& rows, const std::vector<Item>& number) {
  parallel_blocks(rows.size(), 1 << 14, [&](Count begin, Count end, int /*thread*/) {
    for (Count row = begin; row < end; ++row) {
      const std::span<Item> items(rows.items.data() + rows.offsets[row], rows.items.data() + rows.offsets[row + 1]);
      for (Item& item : items) {
        require(item < number.size(), items_dataset, "holds a number that has no name");
        item = number[item];
      }
      if (rises(items)) continue;
      std::ranges::sort(items);
      require(std::ranges::adjacent_find(items) == items.end(), items_dataset, "holds an item twice in one row");
    }
  });
}

Columns read_columns(hid_t file, const std::vector<Item>& number, const Partition& rows) {
  if (checked(H5Lexists(file, item_columns_dataset, H5P_DEFAULT)) == 0) return {};
  Columns columns{Dataset(file, column_names_dataset, H5T_STRING).names(), std::vector<std::uint32_t>(number.size())};
  const Dataset stored(file, item_columns_dataset, H5T_INTEGER);
  require(stored.length() == Count(number.size()), item_columns_dataset, "does not have one number an item");
  const auto of_stored_item = stored.numbers<std::uint32_t>(0, stored.length());
  for (std::size_t item = 0; item < number.size(); ++item) {
    require(of_stored_item[item] < columns.names.size(), item_columns_dataset, "holds a number that has no name");
    columns.of_item[number[item]] = of_stored_item[item];
  }
  parallel_blocks(rows.size(), 1 << 14, [&](Count begin, Count end, int /*thread*/) {
    std::vector<Count> last_row(columns.names.size(), -1);
    for (Count row = begin; row < end; ++row) {
      for (const Item item : rows[row]) {
        require(std::exchange(last_row[columns.of_item[item]], row) != row, "a row", "has two items of one column");
      }
    }
  });
  return columns;
}

Database read_part(const Communicator& ranks, const std::string& path) {
  const Handle access = file_access();
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
  check_format(file, path);
  const std::vector<std::string> names = Dataset(file, names_dataset, H5T_STRING).names();
  Database database{Dictionary(names), read_rows(ranks, file)};
  require(database.dictionary.size() == names.size(), names_dataset, "holds a name twice");
  require(!database.dictionary.find(""), names_dataset, "holds an empty name");
  const std::vector<Item> number = numbers_in(database.dictionary, names);
  renumber(database.rows, number);
  database.columns = read_columns(file, number, database.rows);
  return database;
}

}  // namespace

Database read_hdf5(const Communicator& ranks, const std::string& path) {
  Database database;
  std::optional<text::ByteFile> watched;
  ranks.agree([&] {
    watched.emplace(path);
    try {
      database = read_part(ranks, path);
    } catch (const Failure& failure) {
      watched->require_unchanged();
      throw input_error(
          fmt::format("cannot read {} as a ruleveil database: {}; make or copy the file again", path, failure.cause));
    }
  });
  ranks.agree([&] { watched->require_unchanged(); });
  return database;
}

}  // namespace ruleveil
