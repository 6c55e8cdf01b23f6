#include "io/text/byte_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "ruleveil/error.hpp"

namespace ruleveil::text {
namespace {

std::array<Count, 4> stamp_of(const struct stat& status) {
  return {Count(status.st_ino), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

std::string scratch_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != 0 ? folder : "/tmp";
}

Error scratch_error() {
  return machine_error(fmt::format("cannot keep a working copy of the input in {}: {}; set TMPDIR to another folder",
                                   scratch_folder(), std::strerror(errno)));
}

Error changed_error(const std::string& path) {
  return input_error(path + " changed during the run; run again once nothing writes to it");
}

}  // namespace

ByteFile::ByteFile(std::string path) : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status {};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) {
    throw input_error(fmt::format("cannot read {}: {}", path_, std::strerror(errno)));
  }
  size_ = status.st_size;
  stamp_ = stamp_of(status);
}

ByteFile::ByteFile() {
  std::string name = scratch_folder() + "/ruleveil-XXXXXX";
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) throw scratch_error();
  unlink(name.c_str());
}

ByteFile::~ByteFile() { close(descriptor_); }

void ByteFile::read(Count begin, Count end, std::string& buffer) const {
  buffer.resize(end - begin);
  for (Count done = 0; done < end - begin;) {
    const ssize_t count = pread(descriptor_, buffer.data() + done, end - begin - done, begin + done);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0 && path_.empty()) throw scratch_error();
    if (count < 0) throw machine_error(fmt::format("cannot read {}: {}", path_, std::strerror(errno)));
    if (count == 0) throw changed_error(path_);
    done += count;
  }
}

void ByteFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), size_);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw scratch_error();
    bytes.remove_prefix(count);
    size_ += count;
  }
}

void ByteFile::require_unchanged() const {
  struct stat status {};
  if (!path_.empty() && (stat(path_.c_str(), &status) != 0 || stamp_of(status) != stamp_)) throw changed_error(path_);
}

}  // namespace ruleveil::text
