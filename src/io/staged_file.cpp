#include "io/staged_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <limits>
#include <utility>

#include "io/gzip_blocks.hpp"

namespace fs = std::filesystem;

namespace ruleveil {
namespace {

// The failure in errno. A wrong path is the user's to mend; the rest is the machine's.
Error write_error(const std::string& path) {
  const int code = errno;
  const std::string cause = fmt::format("cannot write {}: {}", path, std::generic_category().message(code));
  for (const int wrong_path : {ENOENT, ENOTDIR, EACCES, EPERM, EROFS, ENAMETOOLONG}) {
    if (code == wrong_path) return input_error(cause + "; choose a folder that exists and that you may write to");
  }
  const bool full = code == ENOSPC || code == EDQUOT || code == EFBIG;
  return machine_error(cause + (full ? "; free some space or write elsewhere" : ""));
}

class Descriptor {
 public:
  Descriptor(const std::string& path, int flags)
      : number_(open(path.c_str(), flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, S_IRUSR | S_IWUSR)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (is_open()) close(number_);
  }

  bool is_open() const { return number_ >= 0; }
  int number() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

// Each stretch of the file starts for the disk once it is full, so that the final fsync has little left to wait for.
bool write_at(int descriptor, Count place, std::string_view bytes) {
  const auto size = Count(bytes.size());
  for (Count done = 0; done < size;) {
    const ssize_t written = pwrite(descriptor, bytes.data() + done, size - done, place + done);
    if (written < 0 && errno != EINTR) return false;
    done += std::max<ssize_t>(written, 0);
  }
  constexpr Count stretch = Count{1} << 21;
  const Count first = place / stretch * stretch;
  const Count end = (place + size) / stretch * stretch;
  if (first < end) sync_file_range(descriptor, first, end - first, SYNC_FILE_RANGE_WRITE);
  return true;
}

fs::path folder_of(const std::string& path) { return fs::absolute(path).parent_path(); }

std::string temporary_name(const fs::path& path) {
  return path.parent_path() / (".partial-" + path.filename().string());
}

bool has_name(int descriptor, const std::string& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor, &opened) == 0 && lstat(path.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino;
}

// False if a living process holds the lock. It covers one byte past any data, so that it is never in MPI-IO's way. On
// a file system without locks, the check before the rename is what keeps two runs apart.
bool lock(int descriptor) {
  struct flock range {};
  range.l_type = F_WRLCK;
  range.l_start = std::numeric_limits<off_t>::max() - 1;
  range.l_len = 1;
  return fcntl(descriptor, F_OFD_SETLK, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}

Error taken_error(const std::string& path) {
  return input_error(fmt::format("another run is writing {}; wait for it, or choose another name", path));
}

// Removes whatever a killed run left under the temporary name, and makes a new, locked file there.
int claim(const std::string& temporary, const std::string& path) {
  if (std::error_code absent; fs::exists(fs::symlink_status(temporary, absent))) {
    const Descriptor stray(temporary, O_RDWR);
    if (stray.is_open() && !(lock(stray.number()) && has_name(stray.number(), temporary))) throw taken_error(path);
    if (unlink(temporary.c_str()) != 0 && errno != ENOENT) throw write_error(temporary);
  }
  Descriptor fresh(temporary, O_RDWR | O_CREAT | O_EXCL);
  if (!fresh.is_open()) throw errno == EEXIST ? taken_error(path) : write_error(path);
  if (!lock(fresh.number()) || !has_name(fresh.number(), temporary)) throw taken_error(path);
  return fresh.release();
}

// Publishing renames a file over the path, which would destroy a device or a link.
void check_replaceable(const std::string& path) {
  if (!fs::path(path).has_filename()) throw input_error(fmt::format("'{}' is not the name of a file", path));
  std::error_code absent;
  const fs::file_status status = fs::symlink_status(path, absent);
  if (!fs::exists(status) || fs::is_regular_file(status)) return;
  const char* kind = fs::is_directory(status) ? "folder" : fs::is_symlink(status) ? "symbolic link" : "device or pipe";
  throw input_error(fmt::format("cannot write {}: it is a {}; name an ordinary file", path, kind));
}

bool same_file(const std::string& first, const std::string& second) {
  std::error_code failure;
  if (fs::equivalent(first, second, failure)) return true;
  return fs::path(first).filename() == fs::path(second).filename() &&
         fs::equivalent(folder_of(first), folder_of(second), failure);
}

// That of the file being replaced, or else of any new file.
mode_t shared_mode(const std::string& path) {
  if (struct stat older{}; lstat(path.c_str(), &older) == 0) return older.st_mode & DEFFILEMODE;
  const mode_t mask = umask(S_IRWXG | S_IRWXO);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

}  // namespace

bool is_compressed(const std::string& path) { return strcasecmp(fs::path(path).extension().c_str(), ".gz") == 0; }

void check_outputs(const Communicator& ranks, const std::vector<std::string>& outputs,
                   const std::vector<std::string>& inputs) {
  ranks.on_root([&] {
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
      for (const std::string& input : inputs) {
        if (same_file(*output, input) || same_file(temporary_name(*output), input)) {
          throw input_error(fmt::format("writing {} would destroy the input {}; choose another name", *output, input));
        }
      }
      for (auto earlier = outputs.begin(); earlier != output; ++earlier) {
        if (same_file(*output, *earlier)) {
          throw input_error(fmt::format("{} is named as an output twice; give each output its own name", *output));
        }
      }
      const StagedFile trial(Communicator(), *output, Audience::owner);
    }
  });
}

StagedFile::StagedFile(Communicator ranks, std::string path, Audience audience)
    : ranks_(std::move(ranks)), path_(std::move(path)), temporary_path_(temporary_name(path_)), audience_(audience) {
  ranks_.on_root([&] {
    check_replaceable(path_);
    claim_ = claim(temporary_path_, path_);
  });
}

StagedFile::~StagedFile() {
  if (claim_ < 0) return;
  if (has_name(claim_, temporary_path_)) unlink(temporary_path_.c_str());
  close(claim_);
}

void StagedFile::append(std::string_view bytes) {
  if (is_compressed(path_)) return append_compressed(bytes);
  write_at_end(bytes);
}

// Closing the file is what makes a network file system show the bytes to other nodes.
void StagedFile::append_pieces(Count size, const std::function<void(const Sink&)>& produce) {
  Count place = end_ + ranks_.sum_before(size);
  const Count end = place + size;
  end_ += ranks_.sum(size);
  ranks_.agree([&] {
    Descriptor file(temporary_path_, O_WRONLY);
    if (!file.is_open()) throw write_error(path_);
    produce([&](std::string_view bytes) {
      if (!write_at(file.number(), place, bytes)) throw write_error(path_);
      place += Count(bytes.size());
    });
    if (close(file.release()) != 0) throw write_error(path_);
    if (place != end) throw machine_error(fmt::format("cannot write {}: its text is not of the foreseen size", path_));
  });
}

void StagedFile::write_at_end(std::string_view bytes) {
  append_pieces(Count(bytes.size()), [&](const Sink& sink) { sink(bytes); });
}

// The open block is written too, so that the file is whole, and is replaced by the next call.
void StagedFile::append_compressed(std::string_view bytes) {
  GzipBlocks blocks = compress_blocks(ranks_, open_block_, bytes);
  open_block_ = std::move(blocks.remainder);
  ranks_.on_root([&] {
    if (ftruncate(claim_, end_) != 0) throw write_error(path_);
  });
  write_at_end(blocks.members);
  const Count end_of_full_blocks = end_;
  write_at_end(ranks_.is_root() ? gzip_member(open_block_) : "");
  end_ = end_of_full_blocks;
}

void StagedFile::publish() {
  synchronize();
  take_name();
}

void StagedFile::synchronize() {
  if (is_compressed(path_) && end_ == 0) append_compressed("");  // an empty file is not a gzip file
  ranks_.agree([&] {
    const Descriptor file(temporary_path_, O_WRONLY);
    if (!file.is_open() || fsync(file.number()) != 0) throw write_error(path_);
  });
}

void StagedFile::take_name() {
  ranks_.on_root([&] {
    if (!has_name(claim_, temporary_path_)) throw taken_error(path_);
    if (audience_ == Audience::recipient) fchmod(claim_, shared_mode(path_));  // some file systems have no modes
    if (rename(temporary_path_.c_str(), path_.c_str()) != 0) throw write_error(path_);
    close(std::exchange(claim_, -1));
    // The output has its name by now, so a folder that cannot be synchronised is no reason to fail.
    const Descriptor folder(folder_of(path_) / ".", O_RDONLY);
    if (folder.is_open()) fsync(folder.number());
  });
}

}  // namespace ruleveil
