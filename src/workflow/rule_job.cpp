#include "workflow/rule_job.hpp"

#include <fmt/core.h>

#include "hiding/pipeline.hpp"
#include "io/text/text_file.hpp"
#include "parallel/threads.hpp"
#include "report/hiding_files.hpp"
#include "report/phrases.hpp"

namespace ruleveil {
namespace {

RunRecord record_run(Runtime& runtime, const std::string& command, const RuleJob& job) {
  return {command, job.given, job.request.thresholds, runtime.ranks.size(), thread_count(), runtime.phase_costs()};
}

std::string json_or_html(const std::string& path, const std::string& json) {
  return text::format_extension(path) == ".json" ? json : html_of(json);
}

}  // namespace

JobPaths paths_of(const RuleJob& job) {
  JobPaths paths{.inputs = files_read(job.data, job.reading), .reports = job.reports};
  paths.inputs.push_back(job.rules_path);
  if (!job.keep_path.empty()) paths.inputs.push_back(job.keep_path);
  return paths;
}

Count examples_for(const RuleJob& job) { return job.reports.empty() ? 0 : listed_rules; }

Criteria criteria_of(const RuleJob& job, const HidingRequest& request) {
  return criteria_of(request, examples_for(job));
}

void check_rules_hold(Runtime& runtime, const RuleJob& job, const Baseline& baseline) {
  if (const std::vector<Count> lines = baseline.idle_keeps(); !lines.empty()) {
    throw input_error(
        fmt::format("{}, {}: a rule to keep does not hold in the data; take it out, or check the thresholds",
                    job.keep_path, line_list(lines)));
  }
  if (const std::vector<Count> lines = baseline.idle_secrets(); !lines.empty()) {
    runtime.progress.note(
        fmt::format("{}, {}: the rule does not hold in the data, and must not hold in the release either",
                    job.rules_path, line_list(lines)));
  }
  if (const std::vector<Count> lines = baseline.spared_keeps(); !lines.empty()) {
    runtime.progress.note(fmt::format("{}, {}: a rule to keep tells a secret, so a recipient may learn that from it",
                                      job.keep_path, line_list(lines)));
  }
}

void require_work(const RuleJob& job, const Baseline& baseline) {
  if (baseline.has_rule_to_hide() || job.allow_unchanged) return;
  throw input_error(fmt::format(
      "no rule in {} holds in the data, so nothing needs hiding; check the thresholds, or give --allow-unchanged",
      job.rules_path));
}

void publish_reports(Runtime& runtime, const std::string& command, const RuleJob& job, const LoadedDatabase& /*data*/,
                     HidingReport& report, Outputs outputs) {
  report.run = record_run(runtime, command, job);
  outputs.add_texts(job.reports, [&](const std::string& path) { return json_or_html(path, json_of(report)); });
  outputs.publish();
}

void publish_reports(Runtime& runtime, const RuleJob& job, Comparison& comparison) {
  comparison.run = record_run(runtime, "compare", job);
  Outputs outputs(runtime.ranks);
  outputs.add_texts(job.reports, [&](const std::string& path) {
    return text::format_extension(path) == ".csv" ? csv_of(comparison) : json_or_html(path, json_of(comparison));
  });
  outputs.publish();
}

}  // namespace ruleveil
