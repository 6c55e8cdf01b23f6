#include "cli/record_options.hpp"

#include "cli/data_options.hpp"
#include "cli/rule_options.hpp"
#include "cli/threshold_options.hpp"
#include "cli/values.hpp"

namespace ruleveil::cli {

Option drop_option(std::vector<std::string>& columns) {
  return repeatable({"--drop", "A,B", "Columns to leave out of the release, such as names", list_into(columns)});
}

void finish_record_command(Command& command, RecordJob& job, const std::string& output_help,
                           std::function<RecordReport(Runtime&)> work) {
  command.options.insert(
      command.options.begin(),
      {data_argument(job.data), required({"-o,--output", "FILE", output_help, text_into(job.output)})});
  command.add({{"--rules", "FILE", "Publish nothing in which one of these rules holds; needs thresholds",
                text_into(job.rules_path)},
               match_case_option(job.match_case),
               repeatable({"--report", "FILE", "A report for the owner alone: .json", texts_into(job.reports)})});
  command.add(threshold_options(job.thresholds, job.limits));
  command.add(reading_options(job.reading));
  command.run = [&job, work = std::move(work)](const Invocation& invocation) {
    const StatedThresholds& given = job.thresholds;
    if (given.support || given.min_count || given.confidence || !job.rules_path.empty())
      require_thresholds(given, true);
    if (invocation.seed)
      invocation.runtime.progress.note("--seed has no effect here: chance comes from the system's secure generator");
    invocation.print(summary_of(work(invocation.runtime)));
    return ExitStatus::done;
  };
}

}  // namespace ruleveil::cli
