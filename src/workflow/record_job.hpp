#pragma once

#include "hiding/verification.hpp"
#include "records/cells.hpp"
#include "report/record_report.hpp"
#include "workflow/outputs.hpp"

// The steps that `randomize`, `anonymize` and `perturb` share. Every call is collective.
namespace ruleveil {

struct RecordJob {
  std::vector<std::string> data;
  ReadOptions reading;
  std::string output;
  StatedThresholds thresholds;  // without a confidence, rules are not looked at
  MiningLimits limits;
  std::string rules_path;   // may be empty
  bool match_case = false;  // as in a RuleJob
  std::vector<std::string> reports;
};

// Refuses, before any work, outputs that cannot be written or would destroy an input.
void check_record_paths(Runtime& runtime, const RecordJob& job, std::vector<std::string> outputs);
// Refuses a name that promises another format than delimited text.
void require_delimited(const std::string& path);

// Reads the data, and judges releases by their rules if the job has thresholds.
class RecordSource {
 public:
  enum class Items { if_judged, always };
  RecordSource(Runtime& runtime, const RecordJob& job, Items items);

  const LoadedDatabase& data() const { return data_; }
  // Refuses data that is no delimited table.
  const CellTable& table();

  // These throw a hiding_error if a sensitive rule holds.
  std::optional<RuleAudit> audit(const CellTable& release);
  // For a release with the data's dictionary. A secret may hold neither in its rows nor by the estimates from them.
  std::optional<RuleAudit> audit_randomized(const Database& release, Fraction keep);

 private:
  void refuse_visible(const std::vector<Count>& lines, std::string_view where) const;

  Runtime& runtime_;
  const RecordJob& job_;
  LoadedDatabase data_;
  std::optional<CellTable> table_;
  Criteria criteria_;
  std::optional<Baseline> baseline_;
};

// Adds the job's reports to the outputs.
void add_record_reports(const RecordJob& job, const RecordReport& report, Outputs& outputs);

// "a, b, c", for a summary.
std::string column_names(const CellTable& table, const records::ColumnList& columns);

}  // namespace ruleveil
