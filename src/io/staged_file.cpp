#include "io/staged_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <optional>

#include "io/gzip_blocks.hpp"
#include "io/output_lock.hpp"
#include "io/shared_writer.hpp"
#include "io/working_file.hpp"
#include "parallel/node.hpp"

namespace fs = std::filesystem;

namespace ruleveil {
namespace {

std::atomic<bool> any_is_published = false;

// Publishing renames a file over the path, which would destroy a device or a link.
void check_replaceable(const std::string& path) {
  if (!fs::path(path).has_filename()) throw input_error(fmt::format("'{}' is not the name of a file", path));
  std::error_code absent;
  const fs::file_status status = fs::symlink_status(path, absent);
  if (!fs::exists(status) || fs::is_regular_file(status)) return;
  const char* kind = fs::is_directory(status) ? "folder" : fs::is_symlink(status) ? "symbolic link" : "device or pipe";
  throw input_error(fmt::format("cannot write {}: it is a {}; name an ordinary file", path, kind));
}

bool would_destroy(const std::string& output, const std::string& input) {
  for (const Working kind : {Working::lock, Working::partial, Working::older}) {
    if (same_file(working_name(kind, output), input)) return true;
  }
  return same_file(output, input);
}

// That of the file being replaced, or else of any new file.
mode_t shared_mode(const std::string& path) {
  if (struct stat older{}; lstat(path.c_str(), &older) == 0) return older.st_mode & DEFFILEMODE;
  const mode_t mask = umask(S_IRWXG | S_IRWXO);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

// The outputs have their names by now, so a folder that cannot be synchronised is no reason to fail.
void synchronize_folder_of(const std::string& path) {
  const Descriptor folder(fs::absolute(path).parent_path() / ".", O_RDONLY);
  if (folder.is_open()) fsync(folder.number());
}

}  // namespace

bool is_compressed(const std::string& path) { return strcasecmp(fs::path(path).extension().c_str(), ".gz") == 0; }

void check_outputs(const Communicator& ranks, const std::vector<std::string>& outputs,
                   const std::vector<std::string>& inputs) {
  ranks.on_root([&] {
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
      if (*output == "-")
        throw input_error("- cannot be an output: a file gets its name only once it is whole, so name a file");
      for (const std::string& input : inputs) {
        if (!would_destroy(*output, input)) continue;
        throw input_error(fmt::format("writing {} would destroy the input {}; choose another name", *output, input));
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

bool has_published() { return any_is_published; }

struct StagedFile::State {
  Communicator ranks;
  Audience audience;
  SharedWriter writer;
  std::shared_ptr<const OutputLock> lock;  // these two on rank 0
  std::optional<WorkingFile> partial;
  Count end_of_full_blocks = 0;  // these two of a compressed file
  std::string open_block;
  bool is_finished = false;
};

StagedFile::StagedFile(const Communicator& ranks, std::string path, Audience audience)
    : path_(std::move(path)),
      temporary_path_(working_name(Working::partial, path_)),
      state_(new State{ranks, audience, {ranks, temporary_path_, path_}}) {
  ranks.on_root([&] {
    check_replaceable(path_);
    state_->lock = lock_output(path_);
    state_->partial.emplace(Working::partial, path_);
  });
}

StagedFile::StagedFile(const Communicator& ranks, std::string pattern, const std::vector<std::string>& paths,
                       Audience audience)
    : path_(std::move(pattern)), temporary_path_(working_name(Working::partial, path_)) {
  for (const std::string& path : paths) parts_.push_back(std::make_unique<StagedFile>(ranks, path, audience));
}

StagedFile::~StagedFile() = default;

void StagedFile::append(std::string_view bytes) {
  if (is_compressed(path_)) return append_compressed(bytes);
  write_at_end(bytes);
}

void StagedFile::append_pieces(Count size, const std::function<void(const Sink&)>& produce) {
  state_->writer.append(size, produce);
}

void StagedFile::write_at_end(std::string_view bytes) {
  append_pieces(Count(bytes.size()), [&](const Sink& sink) { sink(bytes); });
}

// The open block is written too, so that the file is whole, and is replaced by the next call.
void StagedFile::append_compressed(std::string_view bytes) {
  State& state = *state_;
  GzipBlocks blocks = compress_blocks(state.ranks, state.open_block, bytes);
  state.open_block = std::move(blocks.remainder);
  state.writer.truncate(state.end_of_full_blocks);
  write_at_end(blocks.members);
  state.end_of_full_blocks = state.writer.size();
  write_at_end(state.ranks.is_root() ? gzip_member(state.open_block) : "");
}

void StagedFile::finish() {
  for (const auto& part : parts_) part->finish();
  if (!state_ || std::exchange(state_->is_finished, true)) return;
  if (is_compressed(path_) && state_->writer.size() == 0) append_compressed("");  // an empty file is not a gzip file
  SharedWriter& writer = state_->writer;
  if (spans_nodes(state_->ranks)) {
    // A node's cache holds what that node wrote, whatever another has done to the file since.
    writer.flush();
    writer.drop_cache();
    writer.check();
  } else {
    // Ranks that share a cache see the whole file in it, and may as well read it while the disk is at work.
    writer.check();
    writer.flush();
  }
}

void StagedFile::take_name() {
  if (!state_->partial->has_its_name()) throw taken_error(path_);
  // Some file systems have no modes.
  if (state_->audience == Audience::recipient) fchmod(state_->partial->descriptor().number(), shared_mode(path_));
  if (rename(temporary_path_.c_str(), path_.c_str()) != 0) throw write_error(path_);
}

// Each older output gets a second name for the while, so that it can be put back if a later rename fails.
void StagedFile::publish_together(const std::vector<StagedFile*>& outputs) {
  std::vector<StagedFile*> files;
  for (StagedFile* output : outputs) {
    if (output->parts_.empty()) files.push_back(output);
    for (const auto& part : output->parts_) files.push_back(part.get());
  }
  if (files.empty()) return;
  for (StagedFile* file : files) file->finish();
  files.front()->state_->ranks.on_root([&] {
    const auto older = [](const StagedFile* file) { return working_name(Working::older, file->path_); };
    const SignalPause pause;
    std::vector<bool> is_new;
    try {
      for (StagedFile* file : files) {
        const bool had_none =
            file != files.back() && link(file->path_.c_str(), older(file).c_str()) != 0 && errno == ENOENT;
        file->take_name();
        is_new.push_back(had_none);
      }
    } catch (const Error&) {
      for (std::size_t named = 0; named < is_new.size(); ++named) {
        const std::string& path = files[named]->path_;
        is_new[named] ? unlink(path.c_str()) : rename(older(files[named]).c_str(), path.c_str());
      }
      unlink(older(files[is_new.size()]).c_str());
      throw;
    }
    any_is_published = true;
    for (const StagedFile* file : files) {
      unlink(older(file).c_str());
      synchronize_folder_of(file->path_);
    }
  });
}

}  // namespace ruleveil
