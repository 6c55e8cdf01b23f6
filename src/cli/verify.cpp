#include "workflow/verify.hpp"

#include "cli/data_options.hpp"
#include "cli/releases_argument.hpp"
#include "cli/rule_options.hpp"
#include "cli/values.hpp"

namespace ruleveil::cli {

Command verify_command() {
  const auto job = std::make_shared<VerifyJob>();
  job->request.margin = {};
  Command command{
      .name = "verify",
      .summary = "Check that a release hides the sensitive rules, and count what it cost",
      .example = "ruleveil verify baskets.dat release.dat --min-support 1% --min-confidence 60% --rules secrets.txt",
      .options = {required({"DATA", "FILE", "The original database", texts_into(job->data)}), releases_argument(*job)},
      .run = [job](const Invocation& invocation) {
        begin_job(invocation, *job);
        if (job->reading.join) divide_parts_and_releases(job->data, job->releases);
        const HidingReport report = run_verify(invocation.runtime, *job);
        print_summary(invocation, report);
        return report.trial.verdict.is_sound() ? ExitStatus::done : ExitStatus::rule_visible;
      }};
  command.add(secret_options(*job, ".json or .html"));
  command.add({flag("--allow-unchanged", "Go on even if no sensitive rule holds in the data", job->allow_unchanged)});
  command.add(release_options(job->reading.release));
  finish_options(command, *job);
  return command;
}

}  // namespace ruleveil::cli
