#include "workflow/convert.hpp"

#include <deque>

#include "io/database_file.hpp"

namespace ruleveil {

void run_convert(Runtime& runtime, const ConvertJob& job) {
  check_outputs(runtime.ranks, job.outputs, job.inputs);
  runtime.begin_phase("read");
  const LoadedDatabase data = read_database(runtime, job.inputs, job.reading);
  runtime.begin_phase("write");
  // A converted file still holds every secret.
  std::deque<StagedFile> files;
  for (const std::string& path : job.outputs) {
    write_database(runtime, files.emplace_back(runtime.ranks, path, Audience::owner), data.database);
  }
  StagedFile::publish_all(files);
}

}  // namespace ruleveil
