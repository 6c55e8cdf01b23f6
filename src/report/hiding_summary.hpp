#pragma once

#include "report/hiding_report.hpp"

namespace ruleveil {

enum class Secrets { spelled_out, by_line_number };

// Whether a sensitive rule holds in the release or, if not, at which thresholds it would.
std::string standing_of(const RuleFate& rule, const Verdict& verdict);
std::string standing_of(const ErasureFate& fate);

std::string summary_of(const HidingReport& report, Secrets secrets);

// The methods ranked, and a row for each trial. It names no secret.
std::string summary_of(const Comparison& comparison);

}  // namespace ruleveil
