#include "cli/rule_options.hpp"

#include <fmt/core.h>

#include "cli/data_options.hpp"
#include "cli/threshold_options.hpp"
#include "cli/values.hpp"
#include "hiding/method.hpp"
#include "report/phrases.hpp"

namespace ruleveil::cli {
namespace {

Take margin_into(Fraction& margin) {
  return [&margin](const std::string& value, const std::string& option) {
    margin = parse_fraction(value, option);
    if (margin.numerator < margin.denominator) return;
    throw input_error(
        fmt::format("{} {} would lower the thresholds to nothing; write it like 2% or 0.02", option, value));
  };
}

Take setting_into(std::map<std::string, std::string>& settings) {
  return [&settings](const std::string& value, const std::string& option) {
    const auto sign = value.find('=');
    if (sign == std::string::npos) throw input_error(fmt::format("{} takes NAME=VALUE, not {}", option, value));
    if (settings.emplace(value.substr(0, sign), value.substr(sign + 1)).second) return;
    throw input_error(fmt::format("{} {} is given more than once", option, value.substr(0, sign)));
  };
}

}  // namespace

Option literal_option(bool& literal) {
  return flag("--literal", "Take the secrets as written, without the longer and reversed rules that tell them",
              literal);
}

Option match_case_option(bool& match_case) {
  return flag("--match-case", "Go on although a secret's item also occurs in another letter case", match_case);
}

std::vector<Option> secret_options(RuleJob& job, const std::string& report_formats) {
  return {required({"--rules", "FILE", "The sensitive rules, one a line, like {bread, milk} => {butter}",
                    text_into(job.rules_path)}),
          {"--keep", "FILE", "Rules that must still hold in the release", text_into(job.keep_path)},
          flag("--erase", "Put each secret's association within what chance gives, whatever the thresholds",
               job.request.erase),
          literal_option(job.request.literal),
          match_case_option(job.match_case),
          {"--value", "COLUMN", "Also state the cost in this column's amounts, or a product like 'Quantity*Price'",
           text_into(job.value)},
          {"--margin", "SHARE",
           job.request.margin.numerator == 0 ? "How far below the thresholds a secret must lie (default 0%)"
                                             : fmt::format("The least that a secret lies below the thresholds (default "
                                                           "{}); each also gets a depth of its own, unless this is 0",
                                                           percent(job.request.margin)),
           margin_into(job.request.margin)},
          repeatable({"--report", "FILE", "A report for the owner alone: " + report_formats, texts_into(job.reports)})};
}

std::vector<Option> search_options(RuleJob& job) {
  HidingRequest& request = job.request;
  return grouped(
      "Search",
      {{"--edits", "KINDS", "remove, swap, replace or both (default: swap in columns and for --erase, else remove)",
        choice_into<EditKinds>(request.edits, {{"remove", EditKinds::remove},
                                               {"swap", EditKinds::swap},
                                               {"replace", EditKinds::replace},
                                               {"both", EditKinds::both}})},
       {"--within", "COLUMN", "Swap only among rows that agree on this column, such as a month", text_into(job.within)},
       repeatable(
           {"--freeze", "ITEMS", "Items, or columns of a table, that must not be edited", list_into(job.freeze)}),
       {"--effort", "X", "Scale the work of the search (default 1)", positive_into(request.effort)},
       {"--time-limit", "SECONDS", "Take the best release found by then; runs may then differ",
        positive_into(request.time_limit_seconds)},
       repeatable({"--set", "NAME=VALUE", "A setting of the method", setting_into(request.tuning)}),
       flag("--allow-unchanged", "Go on even if no sensitive rule holds in the data", job.allow_unchanged)});
}

std::string method_list() {
  std::string list;
  for (const HidingMethod& method : hiding_methods()) list += fmt::format("\n  {:<13} {}", method.name, method.summary);
  return list;
}

void finish_options(Command& command, RuleJob& job) {
  command.add(threshold_options(job.request.thresholds, job.request.limits));
  command.add(reading_options(job.reading));
  for (Option& option : command.options) {
    option.take = [&job, take = option.take, is_flag = option.values == Values::none](const auto& value,
                                                                                      const auto& name) {
      take(value, name);
      job.given.push_back({name.starts_with('-') ? name : "", is_flag ? std::nullopt : std::optional(value)});
    };
  }
}

void begin_job(const Invocation& invocation, RuleJob& job) {
  require_thresholds(job.request.thresholds, true);
  if (!invocation.seed) return;
  job.request.seed = *invocation.seed;
  job.given.push_back({"--seed", std::to_string(*invocation.seed)});
}

void print_summary(const Invocation& invocation, const HidingReport& report) {
  invocation.print(summary_of(report, invocation.on_terminal ? Secrets::spelled_out : Secrets::by_line_number));
}

}  // namespace ruleveil::cli
