#include "workflow/rule_job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/item_finder.hpp"
#include "io/rule_reader.hpp"
#include "io/text/encoding.hpp"
#include "io/text/records.hpp"
#include "io/text/text_file.hpp"
#include "parallel/threads.hpp"
#include "report/hiding_files.hpp"
#include "report/phrases.hpp"

namespace ruleveil {
namespace {

// In a table, `COLUMN` or `COLUMN=*` stands for all of a column's items.
Itemset frozen_items(const RuleJob& job, const Database& data) {
  const ItemFinder finder(data.dictionary, job.reading.fold_case);
  Itemset items;
  for (const std::string& name : job.freeze) {
    const std::string column = text::folded(name.ends_with("=*") ? name.substr(0, name.size() - 2) : name);
    const bool may_be_column = !finder.find(name);
    Itemset named;
    for (Item item = 0; may_be_column && item < data.columns.of_item.size(); ++item) {
      if (text::folded(data.columns.names[data.columns.of_item[item]]) == column) named.push_back(item);
    }
    items = united(items, named.empty() ? finder.require({name}, "--freeze") : named);
  }
  return items;
}

}  // namespace

void check_paths(Runtime& runtime, const RuleJob& job, const std::vector<std::string>& report_extensions,
                 std::vector<std::string> more_outputs, std::vector<std::string> more_inputs) {
  for (const std::string& path : job.reports) {
    if (std::ranges::count(report_extensions, text::format_extension(path)) > 0) continue;
    throw input_error(fmt::format("--report {}: end the name in {}", path, fmt::join(report_extensions, " or ")));
  }
  more_outputs.insert(more_outputs.end(), job.reports.begin(), job.reports.end());
  more_inputs.insert(more_inputs.end(), job.data.begin(), job.data.end());
  more_inputs.push_back(job.rules_path);
  if (!job.keep_path.empty()) more_inputs.push_back(job.keep_path);
  if (std::ranges::count(more_inputs, "-") > 1) throw input_error("only one input can be standard input (-)");
  check_outputs(runtime.ranks, more_outputs, more_inputs);
}

JobInputs read_inputs(Runtime& runtime, const RuleJob& job) {
  runtime.begin_phase("read");
  const Communicator& ranks = runtime.ranks;
  const RuleFile secrets = read_rule_file(ranks, job.rules_path, job.reading);
  const RuleFile keep = job.keep_path.empty() ? RuleFile() : read_rule_file(ranks, job.keep_path, job.reading);
  JobInputs inputs{read_database(runtime, job.data, job.reading), job.request};
  const Dictionary& dictionary = inputs.data.database.dictionary;
  inputs.request.secrets = resolve_rules(ranks, secrets, dictionary);
  inputs.request.keep = resolve_rules(ranks, keep, dictionary);
  inputs.request.frozen = frozen_items(job, inputs.data.database);
  check_case_variants(job, inputs.request.secrets, dictionary, dictionary, "the data");
  return inputs;
}

void check_case_variants(const RuleJob& job, std::span<const RulePattern> secrets, const Dictionary& data,
                         const Dictionary& names, const std::string& holder) {
  std::multimap<std::string, const std::string*> spellings;
  for (const std::string& name : names.names()) {
    if (!job.match_case || !data.find(name)) spellings.emplace(text::folded(name), &name);
  }
  for (const RulePattern& secret : secrets) {
    for (const Item item : secret.named.whole()) {
      const auto [first, last] = spellings.equal_range(text::folded(data.name(item)));
      const auto variant =
          std::find_if(first, last, [&](const auto& entry) { return *entry.second != data.name(item); });
      if (variant == last) continue;
      throw input_error(
          fmt::format("{}, line {}: {} also spells an item of this rule {}, under which it could be found; give "
                      "--fold-case to join the spellings{}",
                      job.rules_path, secret.line, holder, text::shown(*variant->second),
                      data.find(*variant->second) ? ", or --match-case if they are different items" : ""));
    }
  }
}

Criteria criteria_of(const RuleJob& job, const HidingRequest& request) {
  return {.thresholds = request.thresholds,
          .margin = request.margin,
          .limits = request.limits,
          .secrets = request.secrets,
          .keep = request.keep,
          .examples = job.reports.empty() ? 0 : listed_rules};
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
}

void require_work(const RuleJob& job, const Baseline& baseline) {
  if (baseline.has_rule_to_hide() || job.allow_unchanged) return;
  throw input_error(fmt::format(
      "no rule in {} holds in the data, so nothing needs hiding; check the thresholds, or give --allow-unchanged",
      job.rules_path));
}

RunRecord record_run(Runtime& runtime, const std::string& command, const RuleJob& job) {
  return {command, job.given, job.request.thresholds, runtime.ranks.size(), thread_count(), runtime.phase_costs()};
}

void Outputs::add_reports(const std::vector<std::string>& paths, const HidingReport& report) {
  add_reports(
      paths, [&] { return json_of(report); }, nullptr);
}

void Outputs::add_reports(const std::vector<std::string>& paths, const Comparison& comparison) {
  add_reports(
      paths, [&] { return json_of(comparison); }, [&] { return csv_of(comparison); });
}

void Outputs::add_reports(const std::vector<std::string>& paths, const Text& json, const Text& csv) {
  for (const std::string& path : paths) {
    const std::string extension = text::format_extension(path);
    std::string text;
    ranks_.on_root([&] { text = extension == ".csv" ? csv() : extension == ".json" ? json() : html_of(json()); });
    add(path, Audience::owner).append(text);
  }
}

void Outputs::publish() { StagedFile::publish_all(files_); }

}  // namespace ruleveil
