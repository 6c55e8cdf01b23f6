#include "workflow/generate.hpp"

#include <deque>

#include "io/database_file.hpp"

namespace ruleveil {

void run_generate(Runtime& runtime, const GenerateJob& job) {
  check_outputs(runtime.ranks, job.outputs, {});
  runtime.begin_phase("generate");
  const Database database = generate_baskets(runtime.ranks, job.recipe);
  runtime.begin_phase("write");
  std::deque<StagedFile> files;
  for (const std::string& path : job.outputs) {
    write_database(runtime, files.emplace_back(runtime.ranks, path, Audience::recipient), database);
  }
  StagedFile::publish_all(files);
}

}  // namespace ruleveil
