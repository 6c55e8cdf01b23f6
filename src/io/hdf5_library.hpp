#pragma once

#include <hdf5.h>

#include <string>
#include <utility>

// What the reader and the writer of HDF5 files share.
namespace ruleveil::hdf5 {

inline constexpr const char* format_attribute = "format";
inline constexpr const char* format_name = "ruleveil";
inline constexpr const char* version_attribute = "format_version";
inline constexpr int format_version = 1;

inline constexpr const char* offsets_dataset = "/transactions/indptr";
inline constexpr const char* items_dataset = "/transactions/indices";
inline constexpr const char* names_dataset = "/items/names";
inline constexpr const char* item_columns_dataset = "/items/column";
inline constexpr const char* column_names_dataset = "/columns/names";

// A call of the library failed, for the innermost cause on its error stack.
struct Failure {
  std::string cause;
};
[[noreturn]] void throw_failure();

template <class Result>
Result checked(Result result) {
  if (result < 0) throw_failure();
  return result;
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  Handle& operator=(Handle&&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_;
};

// Starts the library without its printing, and gives the properties with which to open a file.
Handle file_access();

// UTF-8, padded with zero bytes, or of any length for H5T_VARIABLE.
Handle string_type(std::size_t width);

// A run of a one-dimensional dataset, and an array of that length. It may be empty.
struct Slab {
  Slab(hid_t dataset, hsize_t first, hsize_t length);

  Handle in_memory;
  Handle in_file;
};

}  // namespace ruleveil::hdf5
