#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/notation.hpp"
#include "report/audit_phrases.hpp"
#include "report/hiding_files.hpp"

namespace ruleveil {
namespace {

using Json = nlohmann::ordered_json;

constexpr BySuspicion<const char*> suspicion_keys = {{"depth", "short_rows", "dent", "usual_depth"}};
constexpr std::array mark_keys = {"gap", "two_values", "too_short", "unknown", "stale_total", "lost_cell"};

Json contingency_json(const Contingency& counts) {
  return {{"count", counts.whole},
          {"antecedent_count", counts.antecedent},
          {"support", double(counts.whole) / double(std::max<Count>(counts.rows, 1))},
          {"confidence", RuleCounts{counts.whole, counts.antecedent}.confidence()},
          {"lift", counts.whole == 0 ? 0 : lift_of(counts)}};
}

Json prediction_json(const Prediction& prediction, const Dictionary& names) {
  Json from = Json::array();
  for (const Rule& rule : prediction.from) from.push_back(typed_rule(rule, names));
  return {{"count", prediction.counts.whole},
          {"confidence", prediction.counts.confidence()},
          {"holds", prediction.holds},
          {"from", from}};
}

Json audited_json(const AuditedRule& audited, const Verdict& verdict) {
  Json ranks;
  for (const Suspicion suspicion : suspicions) {
    const std::optional<Standing>& standing = audited.standings[suspicion];
    ranks[suspicion_keys[suspicion]] =
        standing ? Json{{"rank", standing->rank}, {"score", standing->score}, {"singled_out", standing->is_singled_out}}
                 : Json();
  }
  return {{"rule", typed_rule(audited.rule, verdict.dictionary)},
          {"before", contingency_json(audited.before)},
          {"after", contingency_json(audited.after)},
          {"standing", standing_of(audited, verdict)},
          {"depth", audited.depth},
          {"chance_in_half", audited.chance_in_half},
          {"ranks", ranks},
          {"prediction", audited.prediction ? prediction_json(*audited.prediction, verdict.dictionary) : Json()}};
}

Json secret_json(const PatternFate& secret, const AuditReport& report) {
  const Verdict& verdict = report.verdict();
  Json json = {{"line", secret.pattern.line},
               {"rule", typed_pattern(secret.pattern, verdict.dictionary)},
               {"holds", is_visible(secret, verdict)},
               {"nearest", nullptr},
               {"rules", Json::array()}};
  if (!secret.rules.empty()) {
    json["nearest"] = {{"rule", typed_rule(secret.rules.front().rule, verdict.dictionary)},
                       {"standing", standing_of(secret.rules.front(), verdict)}};
  }
  for (const AuditedRule* audited : rules_of(secret, report.audit))
    json["rules"].push_back(audited_json(*audited, verdict));
  return json;
}

// How many secrets each way of looking finds.
Json found_json(const AuditReport& report) {
  const std::vector<AuditedRule>& rules = report.audit.rules;
  double in_half = 0;
  for (const AuditedRule& audited : rules) in_half += audited.chance_in_half;
  Json found = {{"holding", report.verdict().exposed_lines().size()}, {"halves", in_half}};
  for (const Suspicion suspicion : suspicions) {
    found[suspicion_keys[suspicion]] =
        std::ranges::count_if(rules, [&](const AuditedRule& audited) { return audited.is_singled_out(suspicion); });
  }
  found["singled_out"] = std::ranges::count_if(rules, [](const AuditedRule& rule) { return rule.is_singled_out(); });
  return found;
}

Json search_json(const Audit& audit) {
  if (!audit.search) return nullptr;
  return {{"itemsets", audit.search->itemsets},
          {"reach", audit.search->reach.value()},
          {"max_length", audit.search->max_length ? Json(*audit.search->max_length) : Json()},
          {"guesses", audit.guesses()}};
}

}  // namespace

std::string json_of(const AuditReport& report) {
  const Verdict& verdict = report.verdict();
  Json json = {{"command", report.judged.run.command},
               {"passes", report.passes()},
               {"verdict", verdict_sentence(report)},
               {"found", found_json(report)},
               {"near_misses", search_json(report.audit)},
               {"secrets", Json::array()},
               {"marks", Json::array()},
               {"new_combinations", Json::array()},
               {"advice", advice_on(report, Secrets::spelled_out)}};
  for (const PatternFate& secret : verdict.secrets) json["secrets"].push_back(secret_json(secret, report));
  for (const Mark& mark : report.audit.marks) {
    json["marks"].push_back({{"kind", mark_keys.at(std::size_t(mark.kind))},
                             {"column", mark.column},
                             {"rows_before", mark.before},
                             {"rows_after", mark.after}});
  }
  for (const NewCombination& found : report.audit.new_combinations) {
    json["new_combinations"].push_back(
        {{"item", verdict.dictionary.name(found.present)},
         {found.is_other_present ? "with" : "without", verdict.dictionary.name(found.other)},
         {"rows", found.rows}});
  }
  const Json judged = Json::parse(json_of(report.judged));
  for (const char* field : {"releases", "rows", "release_rows", "erasures", "leaks", "settings", "phases", "labels"})
    json[field] = judged[field];
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace ruleveil
