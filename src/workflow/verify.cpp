#include "workflow/verify.hpp"

#include "hiding/row_changes.hpp"
#include "workflow/given_release.hpp"
#include "workflow/job_inputs.hpp"
#include "workflow/label_check.hpp"

namespace ruleveil {

HidingReport run_verify(Runtime& runtime, const VerifyJob& job) {
  JobPaths paths = paths_of(job);
  paths.inputs.push_back(job.release);
  check_paths(runtime.ranks, paths, {".json", ".html"});
  auto [data, request] = read_inputs(runtime, job);

  runtime.begin_phase("mine");
  const Baseline baseline(runtime, data.database, criteria_of(job, request));
  if (!baseline.has_rule_to_hide() && !job.allow_unchanged) {
    throw input_error("no rule in " + job.rules_path +
                      " holds in the data, so verifying a release would show nothing; check "
                      "the thresholds and how the data was read, or give --allow-unchanged");
  }
  check_rules_hold(runtime, job, baseline);
  const LabelCheck labels(runtime, data, baseline.criteria());

  const Database release = read_given_release(runtime, job.release, job, data, request);
  runtime.begin_phase("verify");
  RowChanges changes = compare_rows(runtime.ranks, data.database, release);
  data.database.rows = {};
  HidingReport report{
      .trial = {.verdict = baseline.judge(runtime, release, std::move(changes)), .is_table = data.database.is_table()},
      .releases = {job.release},
      .labels = labels_of(data)};
  labels.judge(job.release, release, report.trial.verdict);
  publish_reports(runtime, "verify", job, data, report, Outputs(runtime.ranks));
  return report;
}

}  // namespace ruleveil
