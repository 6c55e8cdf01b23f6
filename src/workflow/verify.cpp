#include "workflow/verify.hpp"

#include <fmt/core.h>

#include "hiding/pipeline.hpp"
#include "hiding/row_changes.hpp"
#include "workflow/job_inputs.hpp"
#include "workflow/label_check.hpp"
#include "workflow/part_check.hpp"
#include "workflow/pooled_releases.hpp"

namespace ruleveil {

HidingReport run_verify(Runtime& runtime, const VerifyJob& job) {
  JobPaths paths = paths_of(job);
  paths.inputs.insert(paths.inputs.end(), job.releases.begin(), job.releases.end());
  check_paths(runtime.ranks, paths, {".json", ".html"});
  auto [data, request] = read_inputs(runtime, job);

  runtime.begin_phase("mine");
  const Baseline baseline(runtime, data.database, criteria_of(request, searchable_rules));
  if (!baseline.has_rule_to_hide() && !job.allow_unchanged) {
    throw input_error(fmt::format(
        "no {} the data, so verifying a release would show nothing; check the {} and how the data was read, or give "
        "--allow-unchanged",
        request.erase ? "tie in " + job.rules_path + " is beyond chance in" : "rule in " + job.rules_path + " holds in",
        request.erase ? "rules" : "thresholds"));
  }
  check_rules_hold(runtime, job, baseline);
  const LabelCheck labels(runtime, data, baseline.criteria());
  const PartCheck parts(runtime, data, baseline.criteria());

  Verdict of_files;
  const auto judge_file = [&](const std::string& path, const Database& each) {
    labels.judge(path, each, of_files);
    parts.judge(path, each, of_files);
  };
  const Database release = pool_releases(runtime, job, data, request, baseline, judge_file, of_files.leaks);
  runtime.begin_phase("verify");
  RowChanges changes = compare_rows(runtime.ranks, data.database, release);
  data.database.rows = {};
  HidingReport report{
      .trial = {.is_table = data.database.is_table()}, .releases = job.releases, .labels = labels_of(data)};
  report.trial.verdict = baseline.judge(runtime, release, std::move(changes));
  report.trial.verdict.exposed_by_labels = of_files.exposed_by_labels;
  report.trial.verdict.leaks = of_files.leaks;
  publish_reports(runtime, "verify", job, data, report, Outputs(runtime.ranks));
  return report;
}

}  // namespace ruleveil
