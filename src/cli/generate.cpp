#include "workflow/generate.hpp"

#include "cli/values.hpp"

namespace ruleveil::cli {

Command generate_command() {
  const auto job = std::make_shared<GenerateJob>();
  BasketRecipe& recipe = job->recipe;
  return {.name = "generate",
          .summary = "Make market baskets with planted patterns, for trials and benchmarks",
          .example = "ruleveil generate --rows 100000 --items 1000 --mean-length 10 -o baskets.dat",
          .options = {required({"--rows", "N", "Number of baskets", count_into(recipe.rows)}),
                      required({"--items", "M", "Number of items, named 1 to M", count_into(recipe.items)}),
                      required({"--mean-length", "L", "Mean number of items in a basket",
                                positive_into(recipe.mean_length)}),
                      {"--patterns", "N", "Number of planted patterns; fewer are more frequent (default 2000)",
                       count_into(recipe.patterns)},
                      {"--pattern-length", "L", "Mean number of items in a pattern (default 4)",
                       positive_into(recipe.mean_pattern_length)},
                      required(repeatable({"-o,--output", "FILE", "The database; the extension picks the format",
                                           texts_into(job->outputs)}))},
          .run = [job](const Invocation& invocation) {
            job->recipe.seed = invocation.seed.value_or(job->recipe.seed);
            run_generate(invocation.runtime, *job);
            return ExitStatus::done;
          }};
}

}  // namespace ruleveil::cli
