#include "workflow/outsource.hpp"

#include <fmt/core.h>

#include "cli/data_options.hpp"
#include "cli/list_options.hpp"
#include "cli/padding_options.hpp"
#include "cli/values.hpp"
#include "report/outsourcing_summary.hpp"

namespace ruleveil::cli {
namespace {

using confidential::OutsourcingKey;

Option key_option(OutsourceJob& job, const char* help) { return required({"--key", "FILE", help, text_into(job.key)}); }

Option output_option(OutsourceJob& job) {
  return required({"-o,--output", "FILE", "For the server: .dat, .dat.gz or .h5", text_into(job.output)});
}

std::function<ExitStatus(const Invocation&)> summarising(OutsourcingKey (*step)(Runtime&, const OutsourceJob&),
                                                         const std::shared_ptr<OutsourceJob>& job) {
  return [step, job](const Invocation& invocation) {
    invocation.print(summary_of(step(invocation.runtime, *job)));
    return ExitStatus::done;
  };
}

}  // namespace

Command outsource_encrypt_command() {
  const auto job = std::make_shared<OutsourceJob>();
  Command command{"outsource encrypt", "Disguise a database for a server to mine",
                  "ruleveil outsource encrypt baskets.dat -k 10 --key owner.key -o server.dat"};
  command.add({data_argument(job->inputs), key_option(*job, "The new secret key"), output_option(*job)});
  command.add(padding_options(job->padding));
  command.add(reading_options(job->reading));
  command.run = summarising(run_outsource_encrypt, job);
  return command;
}

Command outsource_decrypt_command() {
  const auto job = std::make_shared<OutsourceJob>();
  Command command{
      "outsource decrypt", "Turn the server's itemsets into the true itemsets or rules",
      "ruleveil outsource decrypt found.txt --key owner.key --min-count 50 --min-confidence 0.6 -o rules.csv"};
  command.add({required({"FOUND", "FILE", "The server's frequent itemsets, in SPMF's text", texts_into(job->inputs)}),
               key_option(*job, "The secret key")});
  add_listing(command, job->listing,
              [job](Runtime& runtime, const Screen& screen) { run_outsource_decrypt(runtime, *job, screen); });
  return command;
}

Command outsource_append_command() {
  const auto job = std::make_shared<OutsourceJob>();
  Command command{"outsource append", "Disguise more rows, as a batch for the server to add",
                  "ruleveil outsource append march.dat --key owner.key -o server-2.dat"};
  command.add(
      {data_argument(job->inputs), key_option(*job, "The secret key, which is updated"), output_option(*job),
       repeatable({"--sent", "FILE", "Each live batch (default: where it was written)", texts_into(job->sent)})});
  command.add(reading_options(job->reading));
  command.run = summarising(run_outsource_append, job);
  return command;
}

Command outsource_drop_command() {
  const auto job = std::make_shared<OutsourceJob>();
  return {"outsource drop",
          "Take a batch out, and write the fake rows that the rest then needs",
          "ruleveil outsource drop 1 --key owner.key -o server-3.dat",
          {required({"BATCH", "N", "Its number, as `outsource status` lists it", count_into(job->batch)}),
           key_option(*job, "The secret key, which is updated"), output_option(*job)},
          summarising(run_outsource_drop, job)};
}

Command outsource_status_command() {
  struct Settings {
    std::string key;
    StatedThresholds thresholds;
  };
  const auto settings = std::make_shared<Settings>();
  return {"outsource status",
          "List the live batches, and the count to ask the server for",
          "ruleveil outsource status --key owner.key --min-support 1%",
          {required({"--key", "FILE", "The secret key", text_into(settings->key)}),
           {"--min-support", "SHARE", "Show this share of the real rows as a count",
            fraction_into(settings->thresholds.support)}},
          [settings](const Invocation& invocation) {
            const OutsourcingKey key = confidential::read_outsourcing_key(invocation.runtime.ranks, settings->key);
            invocation.print(summary_of(key));
            if (settings->thresholds.support) {
              invocation.print(fmt::format("Ask the server for --min-count {}\n",
                                           settings->thresholds.for_rows(key.real_rows()).min_count));
            }
            return ExitStatus::done;
          }};
}

}  // namespace ruleveil::cli
