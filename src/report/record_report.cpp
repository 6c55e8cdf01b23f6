#include "report/record_report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/notation.hpp"
#include "report/phrases.hpp"

namespace ruleveil {
namespace {

using Json = nlohmann::ordered_json;

std::string audit_lines(const RuleAudit& audit) {
  const RuleTally& tally = audit.tally;
  std::string text = fmt::format("  Rules{}: {} of {} kept, {} lost, {} invented.\n",
                                 audit.estimated ? ", as estimated from the release" : "", grouped_digits(tally.kept()),
                                 grouped_digits(tally.rules - tally.sensitive), grouped_digits(tally.lost),
                                 grouped_digits(tally.ghost));
  if (audit.guarded) text += "  No sensitive rule holds in the release.\n";
  return text;
}

Json audit_json(const RuleAudit& audit) {
  const auto typed = [&](const std::vector<RuleFate>& fates) {
    Json rules = Json::array();
    for (const RuleFate& fate : fates) rules.push_back(typed_rule(fate.rule, audit.dictionary));
    return rules;
  };
  const RuleTally& tally = audit.tally;
  return {{"rules", tally.rules},
          {"release_rules", tally.release_rules},
          {"sensitive", tally.sensitive},
          {"visible", tally.sensitive_left},
          {"kept", tally.kept()},
          {"lost", tally.lost},
          {"ghost", tally.ghost},
          {"kept_rules", typed(tally.kept_examples)},
          {"lost_rules", typed(tally.lost_examples)},
          {"ghost_rules", typed(tally.ghost_examples)}};
}

Json release_json(const RecordRelease& release) {
  Json json = {{"release", release.path}};
  for (const RecordFigure& figure : release.figures) {
    json[figure.key] = std::visit([](const auto& value) { return Json(value); }, figure.value);
  }
  if (release.audit) json.update(audit_json(*release.audit));
  return json;
}

}  // namespace

std::string summary_of(const RecordReport& report) {
  std::string text;
  for (const RecordRelease& release : report.releases) {
    text += fmt::format("Published {}\n", printable(release.path));
    for (const std::string& line : release.lines) text += fmt::format("  {}\n", printable(line));
    if (release.audit) text += audit_lines(*release.audit);
  }
  return text;
}

std::string json_of(const RecordReport& report) {
  Json json = {{"command", report.command}};
  if (report.releases.size() == 1) {
    json.update(release_json(report.releases.front()));
  } else {
    for (const RecordRelease& release : report.releases) json["copies"].push_back(release_json(release));
  }
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace ruleveil
