#include "workflow/hide.hpp"

#include <fmt/core.h>

#include "hiding/method.hpp"
#include "hiding/pipeline.hpp"
#include "io/origin.hpp"
#include "io/part_paths.hpp"
#include "workflow/checkpoint.hpp"
#include "workflow/job_inputs.hpp"
#include "workflow/label_check.hpp"
#include "workflow/next_delivery.hpp"
#include "workflow/part_check.hpp"
#include "workflow/release_files.hpp"
#include "workflow/release_search.hpp"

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

HidingReport hide_all_rows(Runtime& runtime, const HideJob& job, JobInputs& inputs, CheckpointFile* checkpoint,
                           Outputs& outputs) {
  auto& [data, request] = inputs;
  if (checkpoint != nullptr) checkpoint->bind(data.database, request);
  runtime.begin_phase("mine");
  Pipeline pipeline(runtime, data.database, request, searchable_rules);
  require_work(job, pipeline.baseline());
  check_rules_hold(runtime, job, pipeline.baseline());
  const LabelCheck labels(runtime, data, pipeline.baseline().criteria());
  const PartCheck parts(runtime, data, pipeline.baseline().criteria());
  request.further_demands = parts.demands(labels.demands());

  CheckedPlan checked = search_for_release(runtime, data, job.releases, pipeline, request);
  HidingReport report{.trial = {request.method, request.seed, checked.plan.account, {}, data.database.is_table()},
                      .releases = job.reading.join ? with_part_paths(job.releases, job.data) : job.releases,
                      .labels = labels_of(data)};
  runtime.begin_phase("edit");
  pipeline.apply(checked);
  const auto files = job.releases.empty() ? std::vector<const StagedFile*>()
                                          : write_and_read_back(runtime, job.releases, checked.plan, data, outputs);

  runtime.begin_phase("verify");
  report.trial.verdict = pipeline.judge(data.database, checked);
  for (const StagedFile* file : files) {
    if (!checked.plan.rebuilt) labels.judge(file->temporary_path(), data.database, report.trial.verdict);
    parts.judge(file->path(), data.database, report.trial.verdict);
  }
  return report;
}

void check_delivery_options(const HideJob& job) {
  if (job.sent.empty() && job.only_new)
    throw input_error("--only-new needs --sent, with each release that has gone out");
  if (job.sent.empty()) return;
  if (job.reading.join) throw input_error("--sent cannot be combined with --join; put the parts into one file first");
  if (!rebuilds(job)) return;
  throw input_error(fmt::format("--method {} makes the rows anew, so it cannot honour --sent; drop one of the two",
                                job.request.method));
}

}  // namespace

HidingReport run_hide(Runtime& runtime, const HideJob& job) {
  JobPaths paths = paths_of(job);
  paths.inputs.insert(paths.inputs.end(), job.sent.begin(), job.sent.end());
  paths.outputs = job.releases;
  if (!job.checkpoint.empty()) paths.outputs.push_back(job.checkpoint);
  check_paths(runtime.ranks, paths, {".json", ".html"});
  check_request(job.request);
  check_delivery_options(job);
  if (rebuilds(job)) check_rebuilt_formats(runtime, job, {});
  std::optional<CheckpointFile> checkpoint;
  if (!job.checkpoint.empty()) checkpoint.emplace(runtime, job.checkpoint);

  JobInputs inputs = read_inputs(runtime, job);
  auto& [data, request] = inputs;
  CheckpointFile* const saved = checkpoint ? &*checkpoint : nullptr;
  request.checkpoint = saved;
  check_request(request);
  check_release_formats(runtime, job, data);
  check_value(runtime, job, data);

  Outputs outputs(runtime.ranks);
  HidingReport report = (job.sent.empty() ? hide_all_rows : hide_new_rows)(runtime, job, inputs, saved, outputs);
  require_sound(report.trial.verdict, request, job.rules_path, job.keep_path);
  publish_reports(runtime, "hide", job, data, report, std::move(outputs));
  if (checkpoint) checkpoint->remove();
  return report;
}

std::string closing_advice(const HideJob& job) {
  if (job.releases.empty()) return "";
  const std::string keep = "Keep the release, since a second one of the same rows would undo it";
  if (rebuilds(job) || job.reading.join) return keep + ".\n";
  return fmt::format("{}: give it as --sent next time{}.\n", keep, job.sent.empty() ? "" : ", after the earlier ones");
}

}  // namespace ruleveil
