#include "workflow/hide.hpp"

#include "cli/data_options.hpp"
#include "cli/rule_options.hpp"
#include "cli/values.hpp"

namespace ruleveil::cli {

Command hide_command() {
  const auto job = std::make_shared<HideJob>();
  Command command{
      .name = "hide",
      .summary = "Write a release from which the sensitive rules cannot be mined",
      .example = "ruleveil hide baskets.dat --min-support 1% --min-confidence 60% --rules secrets.txt -o release.dat",
      .options = {data_argument(job->data),
                  repeatable({"-o,--output", "FILE", "The release; the extension picks the format",
                              texts_into(job->releases)})},
      .run = [job](const Invocation& invocation) {
        begin_job(invocation, *job);
        if (job->releases.empty() && job->reports.empty()) {
          throw input_error("hide needs -o, such as -o release.dat, or at least --report");
        }
        print_summary(invocation, run_hide(invocation.runtime, *job));
        invocation.print(closing_advice(*job));
        return ExitStatus::done;
      }};
  command.add(secret_options(*job, ".json or .html"));
  command.add(
      grouped("Delivering again",
              {repeatable({"--sent", "FILE",
                           "A release that has gone out, whose rows stay as they are; name each, the oldest first",
                           texts_into(job->sent)}),
               flag("--only-new", "Write only the rows that were not sent", job->only_new),
               flag("--stop-erasing", "Go on without --erase although the secrets are erased in what was sent",
                    job->stop_erasing)}));
  command.add(search_options(*job));
  command.add(grouped(
      "Search",
      {{"--checkpoint", "FILE", "Save the search here, and resume from it if it exists", text_into(job->checkpoint)},
       {"--method", "NAME", "One of these, by default the first:" + method_list(), text_into(job->request.method)}}));
  finish_options(command, *job);
  return command;
}

}  // namespace ruleveil::cli
