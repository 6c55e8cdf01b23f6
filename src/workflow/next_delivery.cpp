#include "workflow/next_delivery.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "hiding/columns.hpp"
#include "hiding/lines.hpp"
#include "hiding/row_changes.hpp"
#include "mining/counting.hpp"
#include "mining/frequent.hpp"
#include "workflow/label_check.hpp"
#include "workflow/pooled_releases.hpp"
#include "workflow/release_files.hpp"
#include "workflow/release_search.hpp"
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

// A share of a few rows is a small count, at which some like rows make millions of itemsets that say nothing of the
// whole. The search then weighs its side effects at a higher support. The secrets keep the stated one.
StatedThresholds thresholds_for_side_effects(const Communicator& ranks, const Database& new_rows,
                                             const HidingRequest& request, Count itemsets_of_whole) {
  constexpr Count few_itemsets = 2000;
  StatedThresholds thresholds = request.thresholds;
  MiningLimits limits = request.limits;
  limits.max_itemsets = std::min(limits.max_itemsets, few_itemsets + 2 * itemsets_of_whole);
  Progress silence;
  Runtime runtime(ranks, silence);
  const Count rows = new_rows.rows.total_rows;
  for (Count count = thresholds.for_rows(rows).min_count; thresholds.support && count < rows;) {
    try {
      mine_frequent_tree(runtime, new_rows.rows, new_rows.dictionary.size(), count, limits);
      break;
    } catch (const Error& error) {
      if (error.status() != ExitStatus::bad_input) throw;
    }
    count = std::min(rows, count + count / 16 + 1);
    thresholds.support = Fraction{count, rows};
  }
  return thresholds;
}

// The search can keep only what holds in its own rows. All are checked in the whole afterwards.
void drop_idle_keeps(const Communicator& ranks, const Partition& rows, HidingRequest& request) {
  const Thresholds stated = request.thresholds.for_rows(rows.total_rows);
  std::vector<Rule> named(request.keep.size());
  std::ranges::transform(request.keep, named.begin(), &RulePattern::named);
  const std::vector<RuleCounts> counts = count_rules(ranks, rows, named);
  std::vector<RulePattern> kept;
  for (std::size_t place = 0; place < named.size(); ++place) {
    if (request.keep[place].has_star() || stated.holds(counts[place])) kept.push_back(request.keep[place]);
  }
  request.keep = std::move(kept);
}

void adapt_request(Runtime& runtime, const Database& data, const Baseline& whole, const SentReleases& sent,
                   JobInputs& cut) {
  HidingRequest& request = cut.request;
  request.secrets = whole.criteria().secrets;
  request.sent = sent.deliveries();
  request.lasting_key = sent.lasting_key();
  request.columns = columns_to_respect(runtime, data, request);
  request.thresholds =
      thresholds_for_side_effects(runtime.ranks, cut.data.database, request, whole.frequent().table().size());
  drop_idle_keeps(runtime.ranks, cut.data.database.rows, request);
}

CheckedPlan search_new_rows(Runtime& runtime, const HideJob& job, const LoadedDatabase& data, JobInputs& cut,
                            Pipeline& pipeline, const Criteria& criteria, const LabelCheck& labels) {
  constexpr Count few_rules = 100;
  const Database& new_rows = cut.data.database;
  HidingRequest& request = cut.request;
  RunDemands of_runs{runtime.ranks, request.sent, new_rows, criteria};
  // Where like baskets made the itemsets too many, they also give a secret long rules of full confidence.
  if (request.thresholds.support != criteria.thresholds.support && request.columns && request.columns->names.empty())
    of_runs.most_rules_of_secret = few_rules;
  if (!request.erase) request.first_demands = of_runs.at_first();
  request.further_demands = [of_runs, &labels](const HidingPlan& plan, std::uint64_t key) {
    std::vector<SecretRule> unmet = of_runs.after(plan);
    return unmet.empty() ? labels.demands()(plan, key) : unmet;
  };
  try {
    return search_for_release(runtime, data, job.releases, pipeline, request);
  } catch (const Error& error) {
    if (error.status() != ExitStatus::rule_visible) throw;
    throw hiding_error(fmt::format("only the new rows ({}) can be edited, and they may be too few: {}",
                                   grouped_digits(new_rows.rows.total_rows), error.what()));
  }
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
  if (!lines.empty()) throw too_few_rows_error(new_rows.rows.total_rows, lines);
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
  const Baseline whole(runtime, data, criteria_of(job, inputs.request));
  check_rules_hold(runtime, job, whole);
  require_nothing_out(ranks, job, data.dictionary, sent.deliveries(), whole);
  adapt_request(runtime, data, whole, sent, cut);
  Pipeline pipeline(runtime, new_rows, cut.request);
  Criteria criteria = pipeline.baseline().criteria();
  criteria.thresholds = job.request.thresholds;
  criteria.is_deep_already = find_deep_secrets(ranks, new_rows, criteria);
  const LabelCheck labels(runtime, cut.data, criteria);

  CheckedPlan checked = search_new_rows(runtime, job, inputs.data, cut, pipeline, criteria, labels);
  if (!sent.lasting_key() && checked.changes.rows_changed == 0) require_work(job, whole);
  runtime.begin_phase("edit");
  pipeline.apply(checked);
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
      "the figures are of all {} deliveries together. This one edits {} of its {}, and no secret shows in any run of "
      "deliveries that ends with it",
      job.sent.size() + 1, grouped_digits(checked.changes.rows_changed), counted(new_rows.rows.total_rows, "new row")));
  return report;
}

}  // namespace ruleveil
