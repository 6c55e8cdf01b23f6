#pragma once

#include <deque>

#include "hiding/verification.hpp"
#include "io/database_file.hpp"
#include "report/hiding_report.hpp"

// The steps that `hide`, `verify` and `compare` share. Every call is collective.
namespace ruleveil {

struct RuleJob {
  std::vector<std::string> data;
  ReadOptions reading;
  std::string rules_path;
  std::string keep_path;            // may be empty
  std::vector<std::string> freeze;  // names
  HidingRequest request;            // without the secrets, the rules to keep and the frozen items
  bool allow_unchanged = false;
  bool match_case = false;  // whether names that differ only in letter case are meant to be different items
  std::vector<std::string> reports;
  std::vector<GivenOption> given;
};

// Refuses, before any work, reports in other formats than these and outputs that would destroy an input.
void check_paths(Runtime& runtime, const RuleJob& job, const std::vector<std::string>& report_extensions,
                 std::vector<std::string> more_outputs, std::vector<std::string> more_inputs);

struct JobInputs {
  LoadedDatabase data;
  HidingRequest request;  // complete
};

JobInputs read_inputs(Runtime& runtime, const RuleJob& job);

// Refuses a database in which an item of a secret is also spelled in another letter case, since a recipient who joins
// the two could find the rule. `names` are those of the data, or of a release; `holder` says which.
void check_case_variants(const RuleJob& job, std::span<const RulePattern> secrets, const Dictionary& data,
                         const Dictionary& names, const std::string& holder);

Criteria criteria_of(const RuleJob& job, const HidingRequest& request);

// Notes the secrets that do not hold in the data, and refuses rules to keep that do not.
void check_rules_hold(Runtime& runtime, const RuleJob& job, const Baseline& baseline);
// Refuses a job with nothing to hide, unless it allows that.
void require_work(const RuleJob& job, const Baseline& baseline);

RunRecord record_run(Runtime& runtime, const std::string& command, const RuleJob& job);

// Outputs that get their names together, once all of them are written.
class Outputs {
 public:
  explicit Outputs(Communicator ranks) : ranks_(std::move(ranks)) {}

  StagedFile& add(const std::string& path, Audience audience) { return files_.emplace_back(ranks_, path, audience); }
  void add_reports(const std::vector<std::string>& paths, const HidingReport& report);
  void add_reports(const std::vector<std::string>& paths, const Comparison& comparison);
  void publish();

 private:
  using Text = std::function<std::string()>;
  void add_reports(const std::vector<std::string>& paths, const Text& json, const Text& csv);

  Communicator ranks_;
  std::deque<StagedFile> files_;
};

}  // namespace ruleveil
