#include <algorithm>

#include "core/notation.hpp"
#include "hiding/unknowns.hpp"
#include "report/hiding_files.hpp"
#include "report/hiding_summary.hpp"
#include "report/json.hpp"
#include "report/judgement.hpp"

namespace ruleveil {
namespace {

Json counts_json(const std::optional<RuleCounts>& counts, Count rows) {
  if (!counts) return nullptr;
  return {{"count", counts->whole},
          {"antecedent_count", counts->antecedent},
          {"support", double(counts->whole) / double(std::max<Count>(rows, 1))},
          {"confidence", counts->confidence()}};
}

Json rule_json(const RuleFate& fate, const Verdict& verdict, JsonReport& json) {
  Json rule = json.sides(fate.rule);
  rule["before"] = counts_json(fate.before, verdict.rows);
  rule["after"] = counts_json(fate.after, verdict.release_rows);
  return rule;
}

Json match_json(const RuleFate& fate, const Verdict& verdict, JsonReport& json) {
  Json rule = rule_json(fate, verdict, json);
  rule["holds"] = verdict.release_stated.holds(*fate.after);
  rule["within_margin"] = !rule["holds"] && fate.is_exposed;
  rule["depth"] = depth_of(*fate.after, verdict.release_stated, verdict.release_rows);
  rule["rows_short"] = std::max<Count>(0, -verdict.release_stated.slack(*fate.after));
  if (fate.utmost) {
    rule["utmost"] = counts_json(fate.utmost, verdict.release_rows);
    rule["utmost"]["confidence"] = RuleRange{*fate.after, *fate.utmost}.greatest_confidence();
  }
  rule["standing"] = standing_of(fate, verdict);
  return rule;
}

Json secrets_json(const Verdict& verdict, JsonReport& json) {
  const std::size_t count = verdict.secrets.size();
  const auto most_matches = std::max<std::size_t>(1, listed_rules / std::max<std::size_t>(1, count));
  const auto match = [&](const RuleFate& fate) { return match_json(fate, verdict, json); };
  const bool has_costs = verdict.impact && verdict.impact->costs.size() == count;
  Json secrets = Json::array();
  for (std::size_t place = 0; place < count; ++place) {
    const PatternFate& secret = verdict.secrets[place];
    const Json named = json.sides(secret.pattern.named);
    secrets.push_back({{"line", secret.pattern.line},
                       {"rule", typed_pattern(secret.pattern, verdict.dictionary)},
                       {"antecedent", named["antecedent"]},
                       {"consequent", named["consequent"]},
                       {"open_antecedent", secret.pattern.open_antecedent},
                       {"open_consequent", secret.pattern.open_consequent},
                       {"is_pattern", secret.pattern.has_star()},
                       {"covers_telling", secret.pattern.covers_telling},
                       {"side_effects", has_costs ? Json(verdict.impact->costs[place].side_effects) : Json()},
                       {"matched", secret.matched},
                       {"matches", listed(secret.rules, match, most_matches)}});
  }
  return secrets;
}

Json erasure_json(const ErasureFate& fate, const Verdict& verdict, JsonReport& json) {
  const auto tie_json = [&](const TieFate& tie) {
    Json entry = json.sides(tie.sides);
    entry.update({{"before", tie.before}, {"after", tie.after}});
    return entry;
  };
  return {{"line", fate.line},
          {"pairs", fate.pairs},
          {"exposed", fate.exposed},
          {"standing", standing_of(fate)},
          {"side_effects", verdict.impact ? Json(verdict.impact->side_effects_of(fate.line)) : Json()},
          {"ties", listed(fate.ties, tie_json)}};
}

Json lost_keeps_json(const Verdict& verdict, JsonReport& json) {
  if (!verdict.impact) return Json::array();
  const auto rule = [&](const RuleFate& fate) { return rule_json(fate, verdict, json); };
  return listed(verdict.impact->lost_keeps, [&](const PatternFate& keep) {
    return Json{{"line", keep.pattern.line},
                {"rule", typed_pattern(keep.pattern, verdict.dictionary)},
                {"matches", listed(keep.rules, rule)}};
  });
}

Json judgement_json(const Judgement& judgement) {
  const auto cost_json = [](const CostLine& line) {
    return Json{{"name", line.name}, {"figure", line.figure}, {"detail", line.detail}};
  };
  return {{"outcome", std::array{"passes", "has_warnings", "no_release", "fails"}.at(std::size_t(judgement.outcome))},
          {"headline", judgement.headline},
          {"verdict", judgement.sentence},
          {"warnings", judgement.warnings},
          {"file_notes", judgement.notes},
          {"limits", judgement.limits},
          {"costs", listed(judgement.costs, cost_json)}};
}

void add_details(const Verdict& verdict, JsonReport& json) {
  const auto erasure = [&](const ErasureFate& fate) { return erasure_json(fate, verdict, json); };
  const auto leak = [](const Leak& found) { return Json{{"how", found.how}, {"lines", found.lines}}; };
  const auto item = [&](const EditedItem& change) {
    return Json{{"item", json.item(change.name)}, {"removed", change.removed}, {"added", change.added}};
  };
  json.fields.update({{"secrets", secrets_json(verdict, json)},
                      {"erasures", listed(verdict.erasures, erasure, whole_list)},
                      {"leaks", listed(verdict.leaks, leak, whole_list)},
                      {"broken_keeps", verdict.broken_keeps},
                      {"lost_keeps", lost_keeps_json(verdict, json)},
                      {"exposed_by_labels", verdict.exposed_by_labels},
                      {"edited_items", listed(verdict.changes.items, item)}});
  const auto add_rules = [&](std::string_view name, const std::vector<RuleFate>& rules) {
    json.add_long_list(name, rules.size(), [&](std::size_t place) { return rule_json(rules[place], verdict, json); });
  };
  add_rules("lost_rules", verdict.tally.lost_examples);
  add_rules("ghost_rules", verdict.tally.ghost_examples);
  add_rules("kept_rules", verdict.tally.kept_examples);
}

}  // namespace

Json figures_json(const Verdict& verdict) {
  const Ratios ratios = ratios_of(verdict);
  return {{"rows", verdict.rows},
          {"release_rows", verdict.release_rows},
          {"rules", verdict.tally.rules},
          {"release_rules", verdict.tally.release_rules},
          {"sensitive", verdict.held},
          {"visible", verdict.visible},
          {"within_margin", verdict.within_margin},
          {"kept", verdict.tally.kept()},
          {"lost", verdict.tally.lost},
          {"unavoidable", verdict.tally.unavoidable},
          {"ghost", verdict.tally.ghost},
          {"removed", verdict.changes.removed},
          {"added", verdict.changes.added},
          {"rows_changed", verdict.changes.rows_changed},
          {"edits", verdict.edits()},
          {"untrue", verdict.changes.untrue()},
          {"unknowns", verdict.changes.unknowns},
          {"hiding_failure", ratios.hiding_failure},
          {"misses_cost", ratios.misses_cost},
          {"artifactual_patterns", ratios.artifactual_patterns},
          {"dissimilarity", ratios.dissimilarity},
          {"accuracy", ratios.accuracy}};
}

Json account_json(const Trial& trial) {
  const MethodAccount& account = trial.account;
  const auto point_json = [](const ConvergencePoint& point) {
    return Json{{"generation", point.generation}, {"side_effects", point.side_effects}, {"edits", point.edits}};
  };
  return {{"convergence", listed(account.convergence, point_json, whole_list)},
          {"objectives", account.objectives},
          {"pareto_front", account.pareto_front},
          {"proved_optimal", or_null(account.proved_optimal)},
          {"optimality", account.proved_optimal ? Json(optimality_of(trial)) : Json()},
          {"notes", account.notes}};
}

void add_hiding_report(const HidingReport& report, JsonReport& json) {
  const Trial& trial = report.trial;
  Json& fields = json.fields;
  fields = {{"command", report.run.command}, {"sound", trial.verdict.is_sound()}};
  fields.update(judgement_json(judgement_of(report)));
  fields["releases"] = report.releases;
  fields.update(figures_json(trial.verdict));
  fields["rows_correspond"] = trial.verdict.rows_correspond();
  fields["is_table"] = trial.is_table;
  fields["settings"] = settings_json(report.run);
  fields["settings"].update({{"min_count", trial.verdict.stated.min_count},
                             {"margin", trial.verdict.margin.value()},
                             {"depths", trial.verdict.has_depths}});
  if (!trial.method.empty()) {
    fields["settings"].update({{"method", trial.method}, {"seed", trial.seed}});
    fields.update(account_json(trial));
  }
  fields["phases"] = phases_json(report.run);
  add_details(trial.verdict, json);
  if (trial.verdict.impact) add_impact(report, json);
}

std::string json_of(const HidingReport& report) {
  JsonReport json(report.trial.verdict.dictionary, report.labels);
  add_hiding_report(report, json);
  return json.text();
}

}  // namespace ruleveil
