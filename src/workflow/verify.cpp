#include "workflow/verify.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hiding/row_changes.hpp"
#include "hiding/unknowns.hpp"
#include "report/phrases.hpp"
#include "workflow/case_check.hpp"

namespace ruleveil {
namespace {

// Under other names any secret would seem hidden.
void check_names(Runtime& runtime, const std::string& path, const Dictionary& release, const Dictionary& data) {
  const Count foreign = std::ranges::count_if(
      release.names(), [&](const std::string& name) { return !data.find(name) && !is_unknown(name, data); });
  if (foreign == 0) return;
  if (foreign == release.size()) {
    throw input_error(fmt::format(
        "{} and the data have no item in common; check that it is a release of this data, in the same layout", path));
  }
  runtime.progress.note(fmt::format("{} has {} that the data lacks; a secret under other names would not be noticed",
                                    path, counted(foreign, "item")));
}

}  // namespace

HidingReport run_verify(Runtime& runtime, const VerifyJob& job) {
  JobPaths paths = paths_of(job);
  paths.inputs.push_back(job.release);
  check_paths(runtime.ranks, paths, {".json", ".html"});
  auto [data, request] = read_inputs(runtime, job);

  runtime.begin_phase("mine");
  const Baseline baseline(runtime, data.database, criteria_of(job, request));
  check_rules_hold(runtime, job, baseline);

  runtime.begin_phase("read the release");
  const Database release = read_release(runtime, job.release, *data.origin);
  check_names(runtime, job.release, release.dictionary, data.database.dictionary);
  CaseCheck{job.rules_path, request.secrets, data.database.dictionary, job.match_case}.refuse_variants(
      release.dictionary, job.release);
  runtime.begin_phase("verify");
  RowChanges changes = compare_rows(runtime.ranks, data.database, release);
  data.database.rows = {};
  HidingReport report{
      .trial = {.verdict = baseline.judge(runtime, release, std::move(changes)), .is_table = data.database.is_table()},
      .releases = {job.release},
      .labels = labels_of(data)};
  publish_reports(runtime, "verify", job, report, Outputs(runtime.ranks));
  return report;
}

}  // namespace ruleveil
