#include "workflow/mine.hpp"

#include "cli/data_options.hpp"
#include "cli/list_options.hpp"
#include "cli/values.hpp"
#include "records/response.hpp"

namespace ruleveil::cli {

Command mine_command() {
  const auto job = std::make_shared<MineJob>();
  Command command{"mine", "List the association rules or the frequent itemsets of a database",
                  "ruleveil mine baskets.dat --min-support 1% --min-confidence 0.6 -o rules.csv"};
  command.add(
      {data_argument(job->inputs),
       {"--randomized", "P", "DATA came from randomize --keep P: estimate the true counts",
        [job](const auto& value, const auto& option) { job->randomized = records::parse_keep(value, option); }}});
  add_listing(command, job->listing,
              [job](Runtime& runtime, const Screen& screen) { run_mine(runtime, *job, screen); });
  command.add(grouped("What to list",
                      {{"--withhold", "FILE", "Leave these rules out of the list; the data is not changed",
                        text_into(job->withheld_rules)},
                       {"--report", "FILE.html", "Also write a page with a plot of the rules, and a list to search",
                        text_into(job->listing.report)}}));
  command.add(reading_options(job->reading));
  return command;
}

}  // namespace ruleveil::cli
