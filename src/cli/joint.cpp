#include "workflow/joint.hpp"

#include <fmt/core.h>

#include "cli/data_options.hpp"
#include "cli/list_options.hpp"
#include "cli/padding_options.hpp"
#include "cli/threshold_options.hpp"
#include "cli/values.hpp"

namespace ruleveil::cli {
namespace {

std::vector<Option> owner_options(JointJob& job) {
  const auto timeout = [&job](const std::string& value, const std::string& option) {
    job.timeout_seconds = parse_count(value, option, 1, 86'400);
  };
  return grouped(
      "Owners",
      {required({"--roster", "FILE", "Every owner's name, address and certificate", text_into(job.roster)}),
       required({"--as", "NAME", "This owner's name in the roster", text_into(job.name)}),
       {"--key", "FILE", "This owner's key from `joint keygen` (default NAME.key)", text_into(job.key)},
       {"--timeout", "SECONDS",
        fmt::format("Longest wait for an owner to connect, or for a sign of life (default {})", job.timeout_seconds),
        timeout}});
}

Option partition_option(JointJob& job) {
  return required({"--partition", "KIND",
                   "horizontal: owners have different rows; vertical: different columns, joined on --id",
                   [&job](const std::string& value, const std::string& option) {
                     if (value != "horizontal" && value != "vertical") {
                       throw input_error(option + " takes horizontal or vertical, not " + value);
                     }
                     job.split = value == "horizontal" ? Split::horizontal : Split::vertical;
                   }});
}

Option key_bits_option(JointJob& job) {
  return {"--key-bits", "N", "Size of the Paillier key: 2048, 3072 (default) or 4096",
          [&job](const std::string& value, const std::string& option) {
            if (value != "2048" && value != "3072" && value != "4096") {
              throw input_error(option + " takes 2048, 3072 or 4096, not " + value);
            }
            job.key_bits = std::stoi(value);
          }};
}

void add_listing(Command& command, const std::shared_ptr<JointJob>& job,
                 void (*step)(Runtime&, const JointJob&, const Screen&)) {
  command.add(owner_options(*job));
  command.add(threshold_options(job->listing.thresholds, job->listing.limits));
  command.add(list_options(job->listing));
  command.run = [job, step](const Invocation& invocation) {
    require_thresholds(job->listing.thresholds, false);
    step(invocation.runtime, *job, screen_of(invocation));
    return ExitStatus::done;
  };
}

}  // namespace

Command joint_mine_command() {
  const auto job = std::make_shared<JointJob>();
  Command command{"joint mine", "Mine several owners' data together without pooling it",
                  "ruleveil joint mine sales.dat --roster roster.toml --as north --partition horizontal "
                  "--min-support 1% --min-confidence 0.6 -o rules.csv"};
  command.add({data_argument(job->inputs), partition_option(*job), key_bits_option(*job)});
  add_listing(command, job, run_joint_mine);
  command.add(reading_options(job->reading));
  return command;
}

Command joint_keygen_command() {
  const auto job = std::make_shared<JointJob>();
  return {"joint keygen",
          "Make an owner's key, and print its entry for the roster",
          "ruleveil joint keygen --as north --address north.example.org:7001 >> roster.toml",
          {required({"--as", "NAME", "The owner's name", text_into(job->name)}),
           required({"--address", "HOST:PORT", "Where the other owners reach this one", text_into(job->address)}),
           {"--key", "FILE", "The new secret key (default NAME.key)", text_into(job->key)}},
          [job](const Invocation& invocation) {
            invocation.print(run_joint_keygen(invocation.runtime, *job).entry());
            return ExitStatus::done;
          }};
}

Command joint_upload_command() {
  const auto job = std::make_shared<JointJob>();
  Command command{"joint upload", "Disguise an owner's columns for a server to join and mine",
                  "ruleveil joint upload loans.csv --layout table --id client --roster roster.toml --as north "
                  "--job-key north.job -o north.upload"};
  command.add({data_argument(job->inputs),
               required({"--job-key", "FILE", "The new secret key of this job", text_into(job->job_key)}),
               required({"-o,--output", "FILE", "The upload, for the server", text_into(job->output)}),
               key_bits_option(*job)});
  command.add(padding_options(job->padding));
  command.add(owner_options(*job));
  command.add(reading_options(job->reading));
  command.run = [job](const Invocation& invocation) {
    const UploadSize size = run_joint_upload(invocation.runtime, *job);
    invocation.print(fmt::format("{} real rows get {} fakes. Work out the server's --min-count from the real rows.\n",
                                 size.real_rows, size.fake_rows));
    return ExitStatus::done;
  };
  return command;
}

Command joint_serve_command() {
  const auto job = std::make_shared<JointJob>();
  MiningLimits& limits = job->listing.limits;
  return {"joint serve",
          "Join and mine the owners' uploads, with no secret key",
          "ruleveil joint serve north.upload south.upload --min-count 1357 -o found.answer",
          {required(repeatable({"UPLOADS", "FILE", "One from each owner", texts_into(job->inputs)})),
           required({"--min-count", "N", "Least number of rows, as the owners ask",
                     count_into(job->listing.thresholds.min_count)}),
           {"--max-length", "N", "Count only itemsets of up to N items", count_into(limits.max_length)},
           {"--max-itemsets", "N", fmt::format("Stop past this many itemsets (default {})", limits.max_itemsets),
            count_into(limits.max_itemsets)},
           required({"-o,--output", "FILE", "The answer, for every owner", text_into(job->output)})},
          [job](const Invocation& invocation) {
            run_joint_serve(invocation.runtime, *job);
            return ExitStatus::done;
          }};
}

Command joint_decrypt_command() {
  const auto job = std::make_shared<JointJob>();
  Command command{"joint decrypt", "Turn the server's answer into the true itemsets or rules",
                  "ruleveil joint decrypt found.answer --roster roster.toml --as north --job-key north.job "
                  "--min-support 0.3 --min-confidence 0.9 -o rules.csv"};
  command.add({required({"ANSWER", "FILE", "From `joint serve`", texts_into(job->inputs)}),
               required({"--job-key", "FILE", "From `joint upload`", text_into(job->job_key)})});
  add_listing(command, job, run_joint_decrypt);
  return command;
}

}  // namespace ruleveil::cli
