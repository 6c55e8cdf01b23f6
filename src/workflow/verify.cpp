#include "workflow/verify.hpp"

#include "hiding/row_changes.hpp"

namespace ruleveil {

HidingReport run_verify(Runtime& runtime, const VerifyJob& job) {
  check_paths(runtime, job, {".json", ".html"}, {}, {job.release});
  auto [data, request] = read_inputs(runtime, job);

  runtime.begin_phase("mine");
  const Baseline baseline(runtime, data.database, criteria_of(job, request));
  check_rules_hold(runtime, job, baseline);

  runtime.begin_phase("read the release");
  const Database release = read_release(runtime, job.release, *data.origin);
  runtime.begin_phase("verify");
  RowChanges changes = compare_rows(runtime.ranks, data.database, release);
  data.database.rows = {};
  HidingReport report{
      .trial = {.verdict = baseline.judge(runtime, release, std::move(changes)), .is_table = data.database.is_table()},
      .releases = {job.release}};
  report.run = record_run(runtime, "verify", job);
  Outputs outputs(runtime.ranks);
  outputs.add_reports(job.reports, report);
  outputs.publish();
  return report;
}

}  // namespace ruleveil
