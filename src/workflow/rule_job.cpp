#include "workflow/rule_job.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "hiding/pipeline.hpp"
#include "io/checksum.hpp"
#include "io/item_amounts.hpp"
#include "io/origin.hpp"
#include "io/part_paths.hpp"
#include "io/text/text_file.hpp"
#include "parallel/threads.hpp"
#include "report/hiding_files.hpp"
#include "report/phrases.hpp"
#include "workflow/value_impact.hpp"

namespace ruleveil {
namespace {

RunRecord record_run(Runtime& runtime, const std::string& command, const RuleJob& job, std::vector<SignedFile> files) {
  return {.command = command,
          .given = job.given,
          .thresholds = job.request.thresholds,
          .ranks = runtime.ranks.size(),
          .threads = thread_count(),
          .phases = runtime.phase_costs(),
          .notes = runtime.progress.notes(),
          .date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
          .files = std::move(files)};
}

std::vector<SignedFile> inputs_to_sign(const RuleJob& job) {
  std::vector<SignedFile> files;
  const auto add = [&](const char* role, const std::string& path) { files.push_back({role, path}); };
  for (const std::string& path : job.data) add("data", path);
  for (const GivenOption& option : job.given) {
    if (option.name == "--sent") add("sent earlier", *option.value);
  }
  add("secrets", job.rules_path);
  if (!job.keep_path.empty()) add("rules to keep", job.keep_path);
  return files;
}

// The releases are at `present` for now. Collective.
std::vector<SignedFile> signed_files(const Communicator& ranks, const RuleJob& job,
                                     const std::vector<std::string>& releases, std::vector<std::string> present) {
  if (job.reports.empty()) return {};
  std::vector<SignedFile> files;
  files.reserve(releases.size());
  for (const std::string& release : releases) files.push_back({"release", release});
  for (const SignedFile& input : inputs_to_sign(job)) present.push_back(files.emplace_back(input).path);
  const std::vector<FileChecksum> checksums = checksums_of(ranks, present);
  for (std::size_t place = 0; place < files.size(); ++place) {
    files[place].sha256 = checksums[place].sha256;
    files[place].is_of_pieces = checksums[place].is_of_pieces;
  }
  return files;
}

// A release that is yet to be published has another name.
std::vector<std::string> present_paths(std::vector<std::string> paths, const Outputs& outputs) {
  for (const StagedFile& file : outputs.files()) {
    std::ranges::replace(paths, file.path(), file.temporary_path());
    for (const auto& part : file.parts()) std::ranges::replace(paths, part->path(), part->temporary_path());
  }
  return paths;
}

std::string json_or_html(const std::string& path, const std::string& json) {
  return text::format_extension(path) == ".json" ? json : html_of(json);
}

}  // namespace

JobPaths paths_of(const RuleJob& job) {
  JobPaths paths{.inputs = files_read(job.data, job.reading), .reports = job.reports};
  paths.inputs.push_back(job.rules_path);
  if (!job.keep_path.empty()) paths.inputs.push_back(job.keep_path);
  if (job.reading.join) paths.parts = job.data;
  return paths;
}

void check_value(Runtime& runtime, const RuleJob& job, const LoadedDatabase& data) {
  if (!job.value.empty()) amounts_in_data(runtime, *data.origin, job.value);
}

void check_rules_hold(Runtime& runtime, const RuleJob& job, const Baseline& baseline) {
  if (const std::vector<Count> lines = baseline.idle_keeps(); !lines.empty()) {
    throw input_error(
        fmt::format("{}, {}: a rule to keep does not hold in the data; take it out, or check the thresholds",
                    job.keep_path, line_list(lines)));
  }
  if (const std::vector<Count> lines = baseline.idle_secrets(); !lines.empty()) {
    runtime.progress.note(fmt::format(
        "{}, {}: {}", job.rules_path, line_list(lines),
        job.request.erase ? "the tie is within chance in the data already, and must be so in the release too"
                          : "the rule does not hold in the data, and must not hold in the release either"));
  }
  if (const std::vector<Count> lines = baseline.spared_keeps(); !lines.empty()) {
    runtime.progress.note(fmt::format("{}, {}: a rule to keep tells a secret, so a recipient may learn that from it",
                                      job.keep_path, line_list(lines)));
  }
}

void require_work(const RuleJob& job, const Baseline& baseline) {
  if (baseline.has_rule_to_hide() || job.allow_unchanged) return;
  if (job.request.erase) {
    throw input_error(
        fmt::format("every tie in {} is within chance already, so nothing needs erasing; check the rules, or give "
                    "--allow-unchanged",
                    job.rules_path));
  }
  throw input_error(fmt::format(
      "no rule in {} holds in the data, so nothing needs hiding; check the thresholds, or give --allow-unchanged",
      job.rules_path));
}

void publish_reports(Runtime& runtime, const std::string& command, const RuleJob& job, const LoadedDatabase& data,
                     HidingReport& report, Outputs outputs) {
  const std::vector<std::string> names =
      job.reading.join ? with_part_paths(report.releases, job.data) : report.releases;
  const std::vector<std::string> releases = present_paths(names, outputs);
  if (!job.value.empty())
    report.value = measure_value(runtime, job.value, *data.origin, releases, report.trial.verdict);
  report.run = record_run(runtime, command, job, signed_files(runtime.ranks, job, names, releases));
  runtime.ranks.on_root([&] {
    if (job.reports.empty()) return;
    for (const auto& input : data.origin->watched) input->require_unchanged();
  });
  outputs.add_texts(job.reports, [&](const std::string& path) { return json_or_html(path, json_of(report)); });
  outputs.publish();
}

void publish_reports(Runtime& runtime, const RuleJob& job, Comparison& comparison) {
  comparison.run = record_run(runtime, "compare", job, signed_files(runtime.ranks, job, {}, {}));
  Outputs outputs(runtime.ranks);
  outputs.add_texts(job.reports, [&](const std::string& path) {
    return text::format_extension(path) == ".csv" ? csv_of(comparison) : json_or_html(path, json_of(comparison));
  });
  outputs.publish();
}

}  // namespace ruleveil
