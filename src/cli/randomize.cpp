#include "workflow/randomize.hpp"

#include <fmt/core.h>

#include "cli/record_options.hpp"
#include "cli/values.hpp"
#include "records/response.hpp"

namespace ruleveil::cli {

Command randomize_command() {
  const auto job = std::make_shared<RandomizeJob>();
  Command command{"randomize", "Change cells by chance, so that no row can be believed but counts can be estimated",
                  "ruleveil randomize baskets.dat --keep 0.9 -o release.dat"};
  command.add({{"--keep", "P", "The probability that a cell is kept, above 0.5 (default 0.9)",
                [job](const auto& value, const auto& option) { job->keep = records::parse_keep(value, option); }},
               {"--max-items", "N", fmt::format("Stop if the baskets would hold more (default {})", job->max_items),
                count_into(job->max_items)}});
  finish_record_command(command, *job, "Baskets in .dat, .csv or .h5, or a table like the data",
                        [job](Runtime& runtime) { return run_randomize(runtime, *job); });
  return command;
}

}  // namespace ruleveil::cli
