#pragma once

#include "audit/findings.hpp"
#include "report/hiding_summary.hpp"
#include "report/judgement.hpp"

// What `audit` has to report.
namespace ruleveil {

struct AuditReport {
  HidingReport judged;  // as `verify` has it
  Audit audit;

  const Verdict& verdict() const { return judged.trial.verdict; }
  bool passes() const { return verdict().visible == 0 && other_failures().empty() && audit.marks.empty(); }
  // Secrets that are not erased, or that leak.
  std::vector<std::string> other_failures() const { return failures_beyond_thresholds(verdict()); }
};

// By line number, it has verdicts alone: no name and no figure of a secret or of an edit.
std::string summary_of(const AuditReport& report, Secrets secrets);

// Both name the secrets.
std::string json_of(const AuditReport& report);
std::string html_of(const AuditReport& report);

}  // namespace ruleveil
