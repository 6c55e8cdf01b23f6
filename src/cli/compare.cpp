#include "workflow/compare.hpp"

#include <algorithm>

#include "cli/data_options.hpp"
#include "cli/rule_options.hpp"
#include "cli/values.hpp"
#include "workflow/sweep.hpp"

namespace ruleveil::cli {

Command compare_command() {
  const auto job = std::make_shared<CompareJob>();
  Command command{.name = "compare",
                  .summary = "Run hiding methods side by side, without writing a release",
                  .example = "ruleveil compare baskets.dat --min-support 1% --min-confidence 60% --rules secrets.txt",
                  .options = {data_argument(job->data)},
                  .run = [job](const Invocation& invocation) {
                    // A threshold that is swept need not be given as well.
                    if (job->sweep.setting != Sweep::Setting::secrets)
                      job->request = request_at(job->sweep, 0, job->request);
                    begin_job(invocation, *job);
                    const Comparison comparison = run_compare(invocation.runtime, *job);
                    invocation.print(summary_of(comparison));
                    return std::ranges::any_of(comparison.trials, &ComparedTrial::is_sound) ? ExitStatus::done
                                                                                            : ExitStatus::rule_visible;
                  }};
  command.add(secret_options(*job, ".json, .html or .csv"));
  command.add(search_options(*job));
  command.add(grouped(
      "Search",
      {{"--seeds", "N", "Run each method with N seeds, from --seed up (default 1)", count_into(job->seeds)},
       {"--sweep", "NAME=A,B", "Repeat for each value of support, confidence, margin or secrets (the first so many)",
        [job](const auto& value, const auto& option) { job->sweep = parse_sweep(value, option); }},
       repeatable({"--methods", "A,B", "Some of these, by default all that suit the input:" + method_list(),
                   list_into(job->methods)})}));
  finish_options(command, *job);
  return command;
}

}  // namespace ruleveil::cli
