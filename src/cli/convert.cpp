#include "workflow/convert.hpp"

#include "cli/data_options.hpp"
#include "cli/values.hpp"

namespace ruleveil::cli {

Command convert_command() {
  const auto job = std::make_shared<ConvertJob>();
  Command command{"convert", "Write a database's transactions in another format",
                  "ruleveil convert orders.csv --layout long --id order --item product -o orders.h5"};
  command.add({data_argument(job->inputs),
               required(repeatable({"-o,--output", "FILE", "Where to write: .h5, .dat, or baskets in .csv or .tsv",
                                    texts_into(job->outputs)}))});
  command.add(reading_options(job->reading));
  command.run = [job](const Invocation& invocation) {
    run_convert(invocation.runtime, *job);
    return ExitStatus::done;
  };
  return command;
}

}  // namespace ruleveil::cli
