#include "workflow/audit.hpp"

#include "cli/data_options.hpp"
#include "cli/releases_argument.hpp"
#include "cli/rule_options.hpp"
#include "cli/values.hpp"

namespace ruleveil::cli {

Command audit_command() {
  const auto job = std::make_shared<VerifyJob>();
  job->request.margin = {};
  std::vector<Option> secrets = secret_options(*job, ".json or .html");
  // An audit measures how deep each secret lies, and demands no depth.
  std::erase_if(secrets, [](const Option& option) { return option.names == "--margin"; });
  Command command{
      .name = "audit",
      .summary = "Look for the sensitive rules in a release, as a recipient would",
      .example = "ruleveil audit baskets.dat release.dat --min-support 1% --min-confidence 60% --rules secrets.txt",
      .options = {required({"DATA", "FILE", "The original database", texts_into(job->data)}), releases_argument(*job)}};
  command.run = [job](const Invocation& invocation) {
    begin_job(invocation, *job);
    if (job->reading.join) divide_parts_and_releases(job->data, job->releases);
    const AuditReport report = run_audit(invocation.runtime, *job);
    invocation.print(summary_of(report, invocation.on_terminal ? Secrets::spelled_out : Secrets::by_line_number));
    return report.passes() ? ExitStatus::done : ExitStatus::rule_visible;
  };
  secrets.push_back(
      flag("--allow-unchanged", "Go on even if no sensitive rule holds in the data", job->allow_unchanged));
  command.add(secrets);
  command.add(release_options(job->reading.release));
  finish_options(command, *job);
  return command;
}

}  // namespace ruleveil::cli
