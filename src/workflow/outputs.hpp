#pragma once

#include <deque>

#include "io/database_file.hpp"

// The files that a job writes. Every call is collective.
namespace ruleveil {

struct JobPaths {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;  // other than reports
  std::vector<std::string> reports;
  std::vector<std::string> parts;  // the data's files with --join, by which patterns are spelled out
};

// Refuses, before any work, reports in other formats than these and outputs that would destroy an input.
void check_paths(const Communicator& ranks, JobPaths paths, const std::vector<std::string>& report_extensions);

// Refuses, before any work, paths that `write_database` cannot write, or not with these items.
void check_database_formats(Runtime& runtime, const std::vector<std::string>& paths, const Dictionary& items = {});

// Outputs that get their names together, once all of them are written.
class Outputs {
 public:
  explicit Outputs(Communicator ranks) : ranks_(std::move(ranks)) {}

  StagedFile& add(const std::string& path, Audience audience) { return files_.emplace_back(ranks_, path, audience); }
  // With a pattern for a path, a file for each of these parts.
  StagedFile& add_release(const std::string& path, const std::vector<std::string>& parts);
  // Files for the owner alone. Rank 0 makes the text of each, in the format of its path.
  void add_texts(const std::vector<std::string>& paths,
                 const std::function<std::string(const std::string& path)>& text_for);
  const std::deque<StagedFile>& files() const { return files_; }
  void publish() { StagedFile::publish_all(files_); }

 private:
  Communicator ranks_;
  std::deque<StagedFile> files_;
};

void publish_database(Runtime& runtime, const std::vector<std::string>& paths, const Database& database,
                      Audience audience);

}  // namespace ruleveil
