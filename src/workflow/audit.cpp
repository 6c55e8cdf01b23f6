#include "workflow/audit.hpp"

#include "audit/audit.hpp"
#include "audit/marks.hpp"
#include "hiding/pipeline.hpp"
#include "hiding/row_changes.hpp"
#include "io/carried_faults.hpp"
#include "io/text/text_file.hpp"
#include "parallel/threads.hpp"
#include "workflow/job_inputs.hpp"
#include "workflow/part_check.hpp"
#include "workflow/pooled_releases.hpp"

namespace ruleveil {
namespace {

void add_carried_marks(Runtime& runtime, const LoadedDatabase& data, const std::string& path, const Database& release,
                       std::vector<Mark>& marks) {
  runtime.begin_phase("look for marks");
  for (const CarriedFault& fault : count_carried_faults(runtime, *data.origin, path, release)) {
    const Mark mark{fault.is_blank ? Mark::Kind::lost_cell : Mark::Kind::stale_total, fault.column, fault.before,
                    fault.after};
    if (points_at_edits(mark, data.database.rows.total_rows, release.rows.total_rows)) marks.push_back(mark);
  }
}

// Several releases may show the same kind of mark in one column.
void add_new_marks(const std::vector<Mark>& more, std::vector<Mark>& marks) {
  for (const Mark& mark : more) {
    const auto is_same = [&](const Mark& known) { return known.kind == mark.kind && known.column == mark.column; };
    if (std::ranges::none_of(marks, is_same)) marks.push_back(mark);
  }
}

void publish(Runtime& runtime, const VerifyJob& job, AuditReport& report) {
  report.judged.run = {
      "audit", job.given, job.request.thresholds, runtime.ranks.size(), thread_count(), runtime.phase_costs()};
  Outputs outputs(runtime.ranks);
  outputs.add_texts(job.reports, [&](const std::string& path) {
    return text::format_extension(path) == ".json" ? json_of(report) : html_of(report);
  });
  outputs.publish();
}

}  // namespace

AuditReport run_audit(Runtime& runtime, const VerifyJob& job) {
  JobPaths paths = paths_of(job);
  paths.inputs.insert(paths.inputs.end(), job.releases.begin(), job.releases.end());
  check_paths(runtime.ranks, paths, {".json", ".html"});
  JobInputs inputs = read_inputs(runtime, job);
  LoadedDatabase& data = inputs.data;
  Criteria criteria = criteria_of(inputs.request, 0);

  AuditReport report{.judged = {.releases = job.releases, .labels = labels_of(data)}};
  std::vector<Mark> marks_of_files;
  Database release;
  {
    runtime.begin_phase("mine");
    const Baseline baseline(runtime, data.database, criteria);
    require_work(job, baseline);
    check_rules_hold(runtime, job, baseline);
    const PartCheck parts(runtime, data, baseline.criteria());
    Verdict of_files;
    const auto audit_file = [&](const std::string& path, const Database& each) {
      parts.judge(path, each, of_files);
      add_carried_marks(runtime, data, path, each, marks_of_files);
      if (job.releases.size() > 1) add_new_marks(marks_of(runtime.ranks, data.database, each), marks_of_files);
    };
    release = pool_releases(runtime, job, data, inputs.request, baseline, audit_file, of_files.leaks);
    runtime.begin_phase("verify");
    report.judged.trial.verdict =
        baseline.judge(runtime, release, compare_rows(runtime.ranks, data.database, release), Unknowns::are_skipped);
    report.judged.trial.verdict.leaks = of_files.leaks;
  }
  report.audit = audit_release(runtime, std::move(data.database), std::move(release), criteria, report.verdict());
  add_new_marks(marks_of_files, report.audit.marks);
  publish(runtime, job, report);
  return report;
}

}  // namespace ruleveil
