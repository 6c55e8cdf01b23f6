#include "workflow/next_delivery.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "hiding/lines.hpp"
#include "hiding/pipeline.hpp"
#include "hiding/row_changes.hpp"
#include "workflow/new_row_search.hpp"
#include "workflow/pooled_releases.hpp"
#include "workflow/release_files.hpp"
#include "workflow/sent_releases.hpp"

namespace ruleveil {
namespace {

void require_nothing_out(const Communicator& ranks, const HideJob& job, const Dictionary& names, const Deliveries& sent,
                         const Baseline& whole) {
  Criteria criteria = whole.criteria();
  criteria.margin = {};
  std::vector<std::string> findings;
  for (const ExposedRun& run : find_exposed_runs(ranks, names, sent, criteria, whole.erasure(), Runs::all))
    findings.push_back(fmt::format("{} in {}", line_list(run.lines), name_of_run(run, job.sent)));
  if (findings.empty()) return;
  throw hiding_error(fmt::format(
      "a secret is already out, since it shows in what was sent ({}, {}). Nothing was published; to go on, take it "
      "off the list",
      job.rules_path, fmt::join(findings, "; ")));
}

// Returns the files whose text may have descriptions. The new rows are replaced by what is read back.
std::vector<const StagedFile*> write_releases(Runtime& runtime, const HideJob& job, const SentReleases& sent,
                                              const Database& all_rows, const HidingPlan& plan,
                                              LoadedDatabase& new_rows, Outputs& outputs, Outputs& unpublished) {
  if (job.releases.empty()) return {};
  if (job.only_new) return write_and_read_back(runtime, job.releases, plan, new_rows, outputs);
  std::vector<const StagedFile*> files;
  const auto as_text =
      std::ranges::find_if(job.releases, [&](const std::string& path) { return is_in_own_layout(path, new_rows); });
  if (as_text != job.releases.end()) {
    std::filesystem::path part = *as_text;
    part.replace_filename("new-rows-of-" + part.filename().string());
    files = write_and_read_back(runtime, {part}, plan, new_rows, unpublished);
  }
  const std::string new_text_path = files.empty() ? "" : files.front()->temporary_path();
  for (const std::string& path : job.releases)
    sent.write_all_rows(outputs.add(path, Audience::recipient), all_rows, new_text_path);
  return files;
}

void require_hidden_runs(const Communicator& ranks, Deliveries deliveries, const Database& new_rows,
                         const Criteria& criteria, const ErasureBaseline* erasure) {
  deliveries.push_back(&new_rows.rows);
  std::vector<Count> lines;
  for (const ExposedRun& run :
       find_exposed_runs(ranks, new_rows.dictionary, deliveries, criteria, erasure, Runs::ending_with_last))
    lines.insert(lines.end(), run.lines.begin(), run.lines.end());
  std::ranges::sort(lines);
  if (lines.empty()) return;
  if (erasure == nullptr) throw too_few_rows_error(new_rows.rows.total_rows, lines);
  throw hiding_error(fmt::format(
      "together with what was sent, the secrets on {} would not be erased, so nothing was published. Two things that "
      "both became commoner go together over the months, and swaps cannot undo that. Give --edits remove, "
      "which lowers their totals, or wait for more rows",
      line_list(lines)));
}

}  // namespace

HidingReport hide_new_rows(Runtime& runtime, const HideJob& job, JobInputs& inputs, CheckpointFile* checkpoint,
                           Outputs& outputs) {
  const Communicator& ranks = runtime.ranks;
  const Database& data = inputs.data.database;
  SentReleases sent(runtime, job, inputs);
  JobInputs cut = sent.cut_new_rows(inputs);
  Database& new_rows = cut.data.database;
  if (checkpoint != nullptr) checkpoint->bind(sent.with_new_rows(new_rows), inputs.request);

  runtime.begin_phase("mine");
  const Baseline whole(runtime, data, criteria_of(inputs.request, searchable_rules));
  check_rules_hold(runtime, job, whole);
  if (!job.request.erase && !job.stop_erasing && sent.look_erased(whole.criteria())) {
    throw input_error(
        "the secrets are erased in what was sent, and new rows that are only hidden would bring their ties back; give "
        "--erase again, or --stop-erasing if the thresholds are enough");
  }
  require_nothing_out(ranks, job, data.dictionary, sent.deliveries(), whole);
  NewRowSearch search(runtime, data, whole, sent, cut);
  const Criteria& criteria = search.criteria();
  const LabelCheck labels(runtime, cut.data, criteria);

  CheckedPlan checked = search.plan(inputs.data, job.releases, labels);
  if (!sent.lasting_key() && checked.changes.rows_changed == 0) require_work(job, whole);
  runtime.begin_phase("edit");
  search.apply(checked);
  const Database all_rows = sent.with_new_rows(new_rows);
  runtime.begin_phase("verify");
  require_hidden_runs(ranks, sent.deliveries(), new_rows, criteria, whole.erasure());

  Outputs unpublished(ranks);
  const auto files = write_releases(runtime, job, sent, all_rows, checked.plan, cut.data, outputs, unpublished);
  runtime.begin_phase("verify");
  HidingReport report{.trial = {job.request.method, job.request.seed, checked.plan.account, {}, data.is_table()},
                      .releases = job.releases,
                      .labels = labels_of(inputs.data)};
  report.trial.verdict = whole.judge(runtime, all_rows, compare_rows(ranks, data, all_rows));
  report.trial.verdict.has_depths = criteria.depth_key.has_value();
  for (const StagedFile* file : files) labels.judge(file->temporary_path(), new_rows, report.trial.verdict);
  report.trial.account.notes.push_back(fmt::format(
      "the figures are of all the deliveries together. This one edits {} of its {}, and no secret shows in any run of "
      "deliveries that ends with it",
      grouped_digits(checked.changes.rows_changed), counted(new_rows.rows.total_rows, "new row")));
  return report;
}

}  // namespace ruleveil
