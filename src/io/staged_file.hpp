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

// Refuses, before any work, outputs that are also inputs, are named twice or cannot be written. Collective.
void check_outputs(const Communicator& ranks, const std::vector<std::string>& outputs,
                   const std::vector<std::string>& inputs);

// An output that appears whole or not at all. It is written under a temporary name with the same extensions, and
// removed unless it is published. A second run that wants the same output meanwhile is refused. Every call but the
// two paths is collective.
class StagedFile {
 public:
  StagedFile(Communicator ranks, std::string path, Audience audience);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  const std::string& path() const { return path_; }
  const std::string& temporary_path() const { return temporary_path_; }

  // Adds every rank's bytes, in rank order. A path that ends in `.gz` gets them compressed, to the same bytes however
  // they were split among ranks and calls. The temporary file can be read after each call.
  void append(std::string_view bytes);
  // The same for a rank's `size` bytes that `produce`, which makes no collective call, hands over piece by piece. Only
  // for a path that is not compressed.
  using Sink = std::function<void(std::string_view)>;
  void append_pieces(Count size, const std::function<void(const Sink&)>& produce);
  void publish();
  // Gets all the files to the disk before naming any, so that a late write error leaves every older output as it was.
  template <class Files>
  static void publish_all(Files& files) {
    for (StagedFile& file : files) file.synchronize();
    for (StagedFile& file : files) file.take_name();
  }

 private:
  void write_at_end(std::string_view bytes);
  void append_compressed(std::string_view bytes);
  void synchronize();
  void take_name();

  Communicator ranks_;
  std::string path_;
  std::string temporary_path_;
  Audience audience_;
  int claim_ = -1;          // on rank 0, the locked descriptor that makes the temporary name this run's
  Count end_ = 0;           // where the next bytes go
  std::string open_block_;  // of a compressed file: the text after the last full block
};

}  // namespace ruleveil
