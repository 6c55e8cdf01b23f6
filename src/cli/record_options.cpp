#include "cli/record_options.hpp"

#include <fmt/core.h>

#include "cli/data_options.hpp"
#include "cli/rule_options.hpp"
#include "cli/threshold_options.hpp"
#include "cli/values.hpp"

namespace ruleveil::cli {

ColumnSetting<std::string> split_setting(const std::string& value, const std::string& option, std::string_view form) {
  const std::size_t sign = value.rfind('=');
  if (sign == std::string::npos || sign == 0 || sign + 1 == value.size())
    throw input_error(fmt::format("{} takes {}; not {}", option, form, value));
  return {value.substr(0, sign), value.substr(sign + 1)};
}

void finish_record_command(Command& command, RecordJob& job, const std::string& output_help,
                           std::function<RecordReport(Runtime&)> work) {
  command.options.insert(
      command.options.begin(),
      {data_argument(job.data), required({"-o,--output", "FILE", output_help, text_into(job.output)})});
  const std::vector<Choice<AfterHide>> answers{
      {"yes", AfterHide::yes}, {"no", AfterHide::no}, {"auto", AfterHide::if_evident}};
  command.add({repeatable({"--drop", "A,B", "Columns to leave out of the release, such as names", list_into(job.drop)}),
               {"--after-hide", "WORD", "yes, no or auto: whether hide wrote DATA, with these reading options",
                choice_into(job.after_hide, answers)},
               {"--rules", "FILE", "Publish nothing in which one of these rules holds; needs thresholds",
                text_into(job.rules_path)},
               literal_option(job.literal),
               match_case_option(job.match_case),
               repeatable({"--report", "FILE", "A report for the owner alone: .json", texts_into(job.reports)})});
  command.add(threshold_options(job.thresholds, job.limits));
  command.add(reading_options(job.reading));
  // These commands rewrite the cells of one table.
  std::erase_if(command.options, [](const Option& option) { return option.names == "--join"; });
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
