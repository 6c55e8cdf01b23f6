#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parallel/communicator.hpp"

namespace ruleveil {

// Who may read a file once it is published. Until then, only the owner may.
enum class Audience { owner, recipient };

// Refuses, before any work, outputs that are also inputs, are named twice or cannot be written. Collective.
void check_outputs(const Communicator& ranks, const std::vector<std::string>& outputs,
                   const std::vector<std::string>& inputs);

// An output that appears whole or not at all. It is written under a temporary name with the same extensions, and
// removed unless it is published. Every call but the two paths is collective.
class StagedFile {
 public:
  StagedFile(Communicator ranks, std::string path, Audience audience);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  const std::string& path() const { return path_; }
  const std::string& temporary_path() const { return temporary_path_; }

  // Adds every rank's bytes, in rank order. A path that ends in `.gz` gets them compressed.
  void append(std::string_view bytes);
  void publish();

 private:
  Communicator ranks_;
  std::string path_;
  std::string temporary_path_;
};

}  // namespace ruleveil
