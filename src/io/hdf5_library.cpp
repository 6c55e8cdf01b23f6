#include "io/hdf5_library.hpp"

#include "io/hdf5.hpp"

void ruleveil::start_hdf5() {
  H5dont_atexit();  // its clean-up crashes on a file whose writing failed
  H5open();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

namespace ruleveil::hdf5 {

void throw_failure() {
  Failure failure{"the HDF5 library failed"};
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* cause) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(cause) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &failure.cause);
  // A failed system call comes with a dump of the driver's state, in which only the quoted message helps a user.
  constexpr std::string_view label = "error message = '";
  if (const auto place = failure.cause.find(label); place != std::string::npos) {
    failure.cause.erase(0, place + label.size());
    failure.cause = failure.cause.substr(0, failure.cause.find('\''));
  }
  throw Failure(failure);
}

Handle file_access() {
  start_hdf5();
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // Many cluster file systems have no locks, and a StagedFile holds its own.
  checked(H5Pset_file_locking(access, false, true));
  return access;
}

Handle string_type(std::size_t width) {
  Handle type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, width));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
  return type;
}

Slab::Slab(hid_t dataset, hsize_t first, hsize_t length)
    : in_memory(H5Screate_simple(1, &length, nullptr)), in_file(H5Dget_space(dataset)) {
  checked(length == 0 ? H5Sselect_none(in_file)
                      : H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &first, nullptr, &length, nullptr));
}

}  // namespace ruleveil::hdf5
