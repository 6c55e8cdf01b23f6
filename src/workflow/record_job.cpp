#include "workflow/record_job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hiding/patterns.hpp"
#include "hiding/rule_tally.hpp"
#include "io/rule_reader.hpp"
#include "io/text/text_file.hpp"
#include "mining/counting.hpp"
#include "mining/frequent.hpp"
#include "records/estimates.hpp"
#include "report/hiding_report.hpp"
#include "report/phrases.hpp"
#include "workflow/case_check.hpp"

namespace ruleveil {
namespace {

// The lines that name a rule which holds, as far as the side's itemsets show.
std::vector<Count> holding_lines(std::span<const RulePattern> secrets, const MinedSide& side) {
  std::vector<Count> lines;
  for (const RulePattern& secret : secrets) {
    const auto holds = [&](const Rule& rule) {
      return side.thresholds.holds(side.counts_of(rule).value_or(RuleCounts{}));
    };
    if (std::ranges::any_of(rules_named_by({&secret, 1}, side.frequent, side.thresholds), holds))
      lines.push_back(secret.line);
  }
  return lines;
}

// Flipped rows have far more itemsets than the data, so they are mined only if a pattern needs that.
std::vector<Count> lines_holding_in_rows(Runtime& runtime, const Database& release, const Criteria& criteria) {
  const Thresholds thresholds = criteria.thresholds.for_rows(release.rows.total_rows);
  if (!std::ranges::all_of(criteria.secrets, &RulePattern::is_exact)) {
    const ItemsetTable table =
        mine_frequent(runtime, release.rows, release.dictionary.size(), thresholds.min_count, criteria.limits);
    return holding_lines(criteria.secrets, {ItemsetIndex(table), thresholds});
  }
  std::vector<Rule> rules(criteria.secrets.size());
  std::ranges::transform(criteria.secrets, rules.begin(), &RulePattern::named);
  const std::vector<RuleCounts> counts = count_rules(runtime.ranks, release.rows, rules);
  std::vector<Count> lines;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (thresholds.holds(counts[index])) lines.push_back(criteria.secrets[index].line);
  }
  return lines;
}

}  // namespace

void check_record_paths(Runtime& runtime, const RecordJob& job, std::vector<std::string> outputs) {
  JobPaths paths{job.data, std::move(outputs), job.reports};
  if (!job.rules_path.empty()) paths.inputs.push_back(job.rules_path);
  check_paths(runtime.ranks, std::move(paths), {".json"});
}

void require_delimited(const std::string& path) {
  const std::string extension = text::format_extension(path);
  if (extension != ".h5" && extension != ".hdf5" && extension != ".dat" && extension != ".arff") return;
  throw input_error(fmt::format("{}: this release is a delimited table, like its data; end the name in .csv", path));
}

RecordSource::RecordSource(Runtime& runtime, const RecordJob& job, Items items) : runtime_(runtime), job_(job) {
  runtime.begin_phase("read");
  const RuleFile secrets =
      job.rules_path.empty() ? RuleFile() : read_rule_file(runtime.ranks, job.rules_path, job.reading);
  if (!job.thresholds.confidence && items == Items::if_judged) {
    table_ = read_cells(runtime, job.data, job.reading);
    return;
  }
  data_ = read_database(runtime, job.data, job.reading);
  if (items == Items::if_judged) table();
  if (!job.thresholds.confidence) return;
  const Dictionary& dictionary = data_.database.dictionary;
  criteria_ = {.thresholds = job.thresholds,
               .limits = job.limits,
               .secrets = resolve_rules(runtime.ranks, secrets, dictionary),
               .examples = job.reports.empty() ? 0 : listed_rules};
  CaseCheck{job.rules_path, criteria_.secrets, dictionary, job.match_case}.refuse_variants(dictionary, "the data");
  runtime.begin_phase("mine");
  baseline_.emplace(runtime, data_.database, criteria_);
}

const CellTable& RecordSource::table() {
  if (!table_) table_ = cells_of(runtime_, *data_.origin);
  return *table_;
}

void RecordSource::refuse_visible(const std::vector<Count>& lines, std::string_view where) const {
  if (lines.empty()) return;
  throw hiding_error(fmt::format(
      "a sensitive rule ({}, {}) holds {}, so nothing was published; run hide first, with a wider --margin if you did",
      job_.rules_path, line_list(lines), where));
}

std::optional<RuleAudit> RecordSource::audit(const CellTable& release) {
  if (!baseline_) return std::nullopt;
  runtime_.begin_phase("verify");
  const Database items = records::items_of(runtime_.ranks, release, table(), data_.database, job_.reading.fold_case);
  Verdict verdict = baseline_->judge(runtime_, items, {});
  refuse_visible(verdict.exposed_lines(), "in the release");
  return RuleAudit{std::move(verdict.dictionary), std::move(verdict.tally), !criteria_.secrets.empty()};
}

std::optional<RuleAudit> RecordSource::audit_randomized(const Database& release, Fraction keep) {
  if (!baseline_) return std::nullopt;
  runtime_.begin_phase("verify");
  refuse_visible(lines_holding_in_rows(runtime_, release, criteria_), "in the release");

  MiningLimits limits = job_.limits;
  for (const RulePattern& secret : criteria_.secrets)
    limits.max_length = std::max(limits.max_length, std::ssize(secret.named.whole()));
  const Thresholds thresholds = job_.thresholds.for_rows(release.rows.total_rows);
  const ItemsetTable table = records::Estimator(runtime_.ranks, release, keep).mine(thresholds.min_count, limits);
  const ItemsetIndex estimated(table);
  refuse_visible(holding_lines(criteria_.secrets, {estimated, thresholds}), "by the estimates that the release allows");
  return RuleAudit{release.dictionary,
                   tally_rules(runtime_.ranks, {baseline_->frequent(), thresholds}, {estimated, thresholds},
                               release.dictionary.size(), criteria_),
                   !criteria_.secrets.empty(), true};
}

void add_record_reports(const RecordJob& job, const RecordReport& report, Outputs& outputs) {
  outputs.add_texts(job.reports, [&](const std::string&) { return json_of(report); });
}

std::string column_names(const CellTable& table, const records::ColumnList& columns) {
  std::string names;
  for (const std::size_t column : columns) names += (names.empty() ? "" : ", ") + table.columns()[column];
  return names.empty() ? "none" : names;
}

}  // namespace ruleveil
