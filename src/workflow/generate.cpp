#include "workflow/generate.hpp"

#include "workflow/outputs.hpp"

namespace ruleveil {

void run_generate(Runtime& runtime, const GenerateJob& job) {
  check_outputs(runtime.ranks, job.outputs, {});
  check_database_formats(runtime, job.outputs);
  runtime.begin_phase("generate");
  publish_database(runtime, job.outputs, generate_baskets(runtime.ranks, job.recipe), Audience::recipient);
}

}  // namespace ruleveil
