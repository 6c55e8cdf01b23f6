#pragma once

#include "report/hiding_report.hpp"

// The reports as the text of files. JSON and HTML name the secrets.
namespace ruleveil {

std::string json_of(const HidingReport& report);
std::string json_of(const Comparison& comparison);

// A row for each trial.
std::string csv_of(const Comparison& comparison);

// One self-contained page that shows either kind of JSON, or that of a list of rules.
std::string html_of(std::string_view json);

}  // namespace ruleveil
