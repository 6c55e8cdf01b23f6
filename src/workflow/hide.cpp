#include "workflow/hide.hpp"

#include <fmt/core.h>

#include "hiding/method.hpp"
#include "hiding/pipeline.hpp"
#include "io/origin.hpp"
#include "workflow/checkpoint.hpp"
#include "workflow/job_inputs.hpp"
#include "workflow/label_check.hpp"
#include "workflow/release_files.hpp"

namespace ruleveil {
namespace {

void check_rebuilt_formats(Runtime& runtime, const HideJob& job, const Dictionary& items) {
  try {
    if (!job.releases.empty() && !job.reading.carry.empty())
      throw input_error("it cannot honour --carry; use --ignore");
    check_database_formats(runtime, job.releases, items);
  } catch (const Error& error) {
    throw Error(error.status(), fmt::format("--method {} writes plain baskets, not the data's own layout, and {}",
                                            job.request.method, error.what()));
  }
}

bool rebuilds(const HideJob& job) { return hiding_method(job.request.method).plan_kind == PlanKind::rebuilt; }

void check_release_formats(Runtime& runtime, const HideJob& job, const LoadedDatabase& data) {
  if (rebuilds(job)) check_rebuilt_formats(runtime, job, data.database.dictionary);
  for (const std::string& path : job.releases) {
    if (!rebuilds(job)) {
      check_release_format(runtime, path, data);
    } else if (format_of(path, data.origin.get()) == FileFormat::own_layout &&
               !data.origin->text->shape.has_baskets()) {
      runtime.progress.note(
          fmt::format("{} will hold plain baskets, since --method {} makes the rows anew", path, job.request.method));
    }
  }
}

CheckedPlan search(Runtime& runtime, const HideJob& job, const JobInputs& inputs, Pipeline& pipeline) {
  const auto check_columns = [&](const Itemset& items) {
    if (!job.releases.empty()) check_dependent_columns(runtime, inputs.data, items, job.releases);
  };
  const Itemset expected = pipeline.items_at_stake();
  check_columns(expected);
  CheckedPlan checked = pipeline.plan(inputs.request);
  // A method may also edit items of no secret. Rows that it makes up have no original to be betrayed.
  if (!checked.plan.rebuilt)
    check_columns(without(checked.changes.edited_items(inputs.data.database.dictionary), expected));
  return checked;
}

}  // namespace

HidingReport run_hide(Runtime& runtime, const HideJob& job) {
  JobPaths paths = paths_of(job);
  paths.outputs = job.releases;
  if (!job.checkpoint.empty()) paths.outputs.push_back(job.checkpoint);
  check_paths(runtime.ranks, paths, {".json", ".html"});
  check_request(job.request);
  if (rebuilds(job)) check_rebuilt_formats(runtime, job, {});
  std::optional<CheckpointFile> checkpoint;
  if (!job.checkpoint.empty()) checkpoint.emplace(runtime, job.checkpoint);

  JobInputs inputs = read_inputs(runtime, job);
  auto& [data, request] = inputs;
  request.checkpoint = checkpoint ? &*checkpoint : nullptr;
  check_request(request);
  check_release_formats(runtime, job, data);
  if (checkpoint) checkpoint->bind(data.database, request);

  runtime.begin_phase("mine");
  Pipeline pipeline(runtime, data.database, request, examples_for(job));
  require_work(job, pipeline.baseline());
  check_rules_hold(runtime, job, pipeline.baseline());
  const LabelCheck labels(runtime, data, pipeline.baseline().criteria());
  request.further_demands = labels.demands();

  runtime.begin_phase("search");
  CheckedPlan checked = search(runtime, job, inputs, pipeline);
  HidingReport report{.trial = {request.method, request.seed, checked.plan.account, {}, data.database.is_table()},
                      .releases = job.releases,
                      .labels = labels_of(data)};
  runtime.begin_phase("edit");
  pipeline.apply(checked);
  Outputs outputs(runtime.ranks);
  const auto files = job.releases.empty() ? std::vector<const StagedFile*>()
                                          : write_and_read_back(runtime, job.releases, checked.plan, data, outputs);

  runtime.begin_phase("verify");
  report.trial.verdict = pipeline.judge(data.database, checked);
  for (const StagedFile* file : files) {
    if (!checked.plan.rebuilt) labels.judge(file->temporary_path(), data.database, report.trial.verdict);
  }
  require_sound(report.trial.verdict, request, job.rules_path, job.keep_path);
  publish_reports(runtime, "hide", job, data, report, std::move(outputs));
  if (checkpoint) checkpoint->remove();
  return report;
}

}  // namespace ruleveil
