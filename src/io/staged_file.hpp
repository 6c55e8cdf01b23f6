#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parallel/communicator.hpp"

namespace ruleveil {

// Who may read a file once it is published. Until then, only the owner may.
enum class Audience { owner, recipient };

// Whether the name ends in `.gz`, in any letter case.
bool is_compressed(const std::string& path);

// Refuses, before any work, outputs that are also inputs, are named twice or cannot be written. Under a LockKeeper
// they stay locked. Collective.
void check_outputs(const Communicator& ranks, const std::vector<std::string>& outputs,
                   const std::vector<std::string>& inputs);

// On rank 0, whether this process has given any file its name.
bool has_published();

// An output that appears whole or not at all. It is written under a temporary name with the same extensions, and
// removed unless it is published. A second run that wants the same output meanwhile is refused. Every call but the
// two paths and parts() is collective.
class StagedFile {
 public:
  StagedFile(const Communicator& ranks, std::string path, Audience audience);
  // Stands for the files that a pattern names, which are written one by one. Its temporary path is their pattern.
  StagedFile(const Communicator& ranks, std::string pattern, const std::vector<std::string>& paths, Audience audience);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  const std::string& path() const { return path_; }
  const std::string& temporary_path() const { return temporary_path_; }
  const std::vector<std::unique_ptr<StagedFile>>& parts() const { return parts_; }

  // Adds every rank's bytes, in rank order. A path that ends in `.gz` gets them compressed, to the same bytes however
  // they were split among ranks and calls. The temporary file can be read after each call.
  void append(std::string_view bytes);
  // The same for a rank's `size` bytes that `produce`, which makes no collective call, hands over piece by piece. Only
  // for a path that is not compressed.
  using Sink = std::function<void(std::string_view)>;
  void append_pieces(Count size, const std::function<void(const Sink&)>& produce);

  // Gets the file to the disk, and reads back what was appended. Nothing may be written after it.
  void finish();
  void publish() { publish_together({this}); }
  // Either all the files get their names, or every older output stays as it was.
  template <class Files>
  static void publish_all(Files& files) {
    std::vector<StagedFile*> all;
    all.reserve(files.size());
    for (StagedFile& file : files) all.push_back(&file);
    publish_together(all);
  }

 private:
  struct State;
  static void publish_together(const std::vector<StagedFile*>& outputs);
  void write_at_end(std::string_view bytes);
  void append_compressed(std::string_view bytes);
  void take_name();

  std::string path_;
  std::string temporary_path_;
  std::unique_ptr<State> state_;  // none if there are parts
  std::vector<std::unique_ptr<StagedFile>> parts_;
};

}  // namespace ruleveil
