#include "workflow/anonymize.hpp"

#include "cli/record_options.hpp"
#include "cli/values.hpp"

namespace ruleveil::cli {

Command anonymize_command() {
  const auto job = std::make_shared<AnonymizeJob>();
  const auto diverse = [job](const std::string& value, const std::string& option) {
    const auto sign = value.rfind('=');
    if (sign == std::string::npos) throw input_error("--diverse takes COLUMN=L, as in diagnosis=3; not " + value);
    job->diverse.push_back({value.substr(0, sign), parse_count(value.substr(sign + 1), option, 1)});
  };
  Command command{
      "anonymize", "Generalise a table until every row looks like k - 1 others",
      "ruleveil anonymize people.csv --layout table --quasi age,job,marital -k 10 --drop name -o release.csv"};
  command.add({required(repeatable(
                   {"--quasi", "A,B", "The columns by which someone could find a person", list_into(job->quasi)})),
               {"-k,--class-size", "K", "The fewest rows that share those columns' values, from 2 (default 10)",
                count_into(job->least_rows, 2)},
               drop_option(job->drop),
               repeatable({"--diverse", "COLUMN=L", "Each class must have L different values of this column", diverse}),
               {"--suppress", "ROWS", "Leave out the widest classes, up to this many rows (default 0)",
                count_into(job->row_budget, 0)}});
  finish_record_command(command, *job, "The table, with its rows shuffled",
                        [job](Runtime& runtime) { return run_anonymize(runtime, *job); });
  return command;
}

}  // namespace ruleveil::cli
