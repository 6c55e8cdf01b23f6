#pragma once

#include "hiding/verification.hpp"
#include "report/hiding_report.hpp"
#include "workflow/outputs.hpp"

// The steps that `hide`, `verify` and `compare` share. Every call is collective.
namespace ruleveil {

struct RuleJob {
  std::vector<std::string> data;
  ReadOptions reading;
  std::string rules_path;
  std::string keep_path;            // may be empty
  std::vector<std::string> freeze;  // names
  std::string within;               // a column, or empty
  std::string value;                // a column or a product of columns, or empty
  HidingRequest request;            // without the secrets, the rules to keep and the frozen items
  bool allow_unchanged = false;
  bool match_case = false;  // whether names that differ only in letter case are meant to be different items
  std::vector<std::string> reports;
  std::vector<GivenOption> given;
};

// The data, the rule files and the reports.
JobPaths paths_of(const RuleJob& job);

// Refuses, before the search, a --value that the data cannot give.
void check_value(Runtime& runtime, const RuleJob& job, const LoadedDatabase& data);

// Notes the secrets that do not hold in the data and the rules to keep that tell one, and
// refuses rules to keep that do not.
void check_rules_hold(Runtime& runtime, const RuleJob& job, const Baseline& baseline);
// Refuses a job with nothing to hide, unless it allows that.
void require_work(const RuleJob& job, const Baseline& baseline);

// Records the run in the report, and publishes that in each of the job's formats, together with any other outputs.
void publish_reports(Runtime& runtime, const std::string& command, const RuleJob& job, const LoadedDatabase& data,
                     HidingReport& report, Outputs outputs);
void publish_reports(Runtime& runtime, const RuleJob& job, Comparison& comparison);

}  // namespace ruleveil
