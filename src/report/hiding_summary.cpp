#include "report/hiding_summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/notation.hpp"
#include "report/impact_summary.hpp"
#include "report/judgement.hpp"
#include "report/phrases.hpp"

namespace ruleveil {
namespace {

using Table = std::vector<std::vector<std::string>>;

std::vector<std::string> figures_row(const RuleFate& rule, const Verdict& verdict, std::string line, std::string name) {
  const auto& before = rule.before;
  std::string support = fmt::format("{} -> {}", before ? percent(before->whole, verdict.rows) : "rare",
                                    percent(rule.after->whole, verdict.release_rows));
  std::string confidence = fmt::format("{} -> {}", before ? percent(before->whole, before->antecedent) : "?",
                                       percent(rule.after->whole, rule.after->antecedent));
  if (const auto& most = rule.utmost) {
    support += " to " + percent(most->whole, verdict.release_rows);
    confidence += " to " + percent(most->whole, std::max(most->whole, most->antecedent));
  }
  const double depth = depth_of(*rule.after, verdict.release_stated, verdict.release_rows);
  return {
      std::move(line), support, confidence, depth > 0 ? fmt::format("{:.1f}", depth) : "", standing_of(rule, verdict),
      std::move(name)};
}

// The rule that a line names and, if another that it covers is nearer to holding, that one too.
void add_secret_rows(const PatternFate& secret, const Verdict& verdict, Table& table) {
  const std::string line = std::to_string(secret.pattern.line);
  const std::string name = printable(typed_pattern(secret.pattern, verdict.dictionary));
  if (secret.rules.empty()) return table.push_back({line, "", "", "", "no rule matches", name});
  const RuleFate& nearest = secret.rules.front();
  const std::string among = " (of the rules that it covers, the nearest to holding)";
  if (secret.pattern.has_star()) return table.push_back(figures_row(nearest, verdict, line, name + among));
  const RuleFate& named = *std::ranges::find(secret.rules, secret.pattern.named, &RuleFate::rule);
  table.push_back(figures_row(named, verdict, line, name));
  if (*named.after == *nearest.after || (!nearest.is_exposed && named.after->whole == nearest.after->whole)) return;
  const std::string nearest_name = printable(typed_rule(nearest.rule, verdict.dictionary));
  table.push_back(figures_row(nearest, verdict, "", "  " + nearest_name + among));
}

std::string secrets_table(const Verdict& verdict) {
  Table table = {{"Line", "Support", "Confidence", "Depth", "In the release", "Rule"}};
  for (const PatternFate& secret : verdict.secrets) add_secret_rows(secret, verdict, table);
  return "Sensitive rules, before -> after; the depth is in standard errors:\n" + aligned(table, "rllrll");
}

// A line's strongest ties in the data, and its strongest in the release.
std::string erasures_table(const Verdict& verdict) {
  constexpr Count ties_shown = 3;
  Table table = {{"Line", "Association", "In the release", "Sides"}};
  for (const ErasureFate& fate : verdict.erasures) {
    if (fate.ties.empty()) table.push_back({std::to_string(fate.line), "", standing_of(fate)});
    const auto strongest =
        std::ranges::max_element(fate.ties, {}, [](const TieFate& tie) { return std::abs(tie.after); });
    for (auto tie = fate.ties.begin(); tie != fate.ties.end(); ++tie) {
      if (tie - fate.ties.begin() >= ties_shown && tie != strongest) continue;
      const bool is_first = tie == fate.ties.begin();
      table.push_back({is_first ? std::to_string(fate.line) : "",
                       fmt::format("{:.1f} -> {:.1f}", tie->before, tie->after), is_first ? standing_of(fate) : "",
                       printable(typed_rule(tie->sides, verdict.dictionary))});
    }
  }
  return "Secrets, before -> after; the association is in standard errors, and chance gives -2 to 2:\n" +
         aligned(table, "rlll");
}

// Someone who has the release could find a secret by its figures alone.
std::string verdicts_table(const Verdict& verdict) {
  std::map<Count, std::string> fates;
  const auto holds = [&](const RuleFate& rule) { return verdict.release_stated.holds(*rule.after); };
  for (const PatternFate& secret : verdict.secrets) fates[secret.pattern.line] = "hidden";
  for (const ErasureFate& fate : verdict.erasures) fates[fate.line] = fate.exposed > 0 ? "NOT ERASED" : "erased";
  for (const Leak& leak : verdict.leaks) {
    for (const Count line : leak.lines) fates[line] = "LEAKS";
  }
  for (const Count line : verdict.exposed_by_labels) fates[line] = "HOLDS BY DESCRIPTIONS";
  for (const PatternFate& secret : verdict.secrets) {
    if (!verdict.erasures.empty() || std::ranges::none_of(secret.rules, &RuleFate::is_exposed)) continue;
    std::string& fate = fates[secret.pattern.line];
    if (fate != "STILL HOLDS") fate = std::ranges::any_of(secret.rules, holds) ? "STILL HOLDS" : "TOO NEAR";
  }
  Table table = {{"Line", "In the release"}};
  for (const auto& fate : fates) table.push_back({std::to_string(fate.first), fate.second});
  return "Sensitive rules; their names and figures are in a --report, and on a terminal:\n" + aligned(table, "rl");
}

// A table's items are named `column=value`.
std::string edited_columns(const RowChanges& changes) {
  std::set<std::string> columns;
  for (const EditedItem& item : changes.items) columns.insert(printable(item.name.substr(0, item.name.find('='))));
  return columns.empty() ? "" : fmt::format("Edited columns: {}\n", fmt::join(columns, ", "));
}

std::string costs_table(const Judgement& judgement) {
  Table table;
  for (const CostLine& line : judgement.costs) table.push_back({line.name, line.figure, printable(line.detail)});
  return "What it cost:\n" + aligned(table, "lrl");
}

}  // namespace

std::string standing_of(const RuleFate& rule, const Verdict& verdict) {
  const RuleCounts counts = *rule.after;
  const Thresholds& stated = verdict.release_stated;
  if (stated.holds(counts)) return "STILL HOLDS";
  const std::string doubt = rule.utmost && stated.holds(*rule.utmost) ? "uncertain; " : "";
  if (counts.whole == 0) return doubt + "never reappears";
  std::vector<std::string> needs;
  if (counts.whole < stated.min_count) needs.push_back("support " + percent(counts.whole, verdict.release_rows));
  if (!stated.confidence.reached_by(counts.whole, counts.antecedent)) {
    needs.push_back("confidence " + percent(counts.whole, counts.antecedent));
  }
  return fmt::format("{}reappears at {}", rule.is_exposed ? "TOO NEAR: " : doubt, fmt::join(needs, " and "));
}

std::string standing_of(const ErasureFate& fate) {
  if (fate.pairs == 1) return fate.exposed == 0 ? "erased" : "NOT ERASED";
  return fate.exposed == 0
             ? fmt::format("erased: all {}", counted(fate.pairs, "pair"))
             : fmt::format("NOT ERASED: {} of {}", grouped_digits(fate.exposed), counted(fate.pairs, "pair"));
}

std::string summary_of(const HidingReport& report, Secrets secrets) {
  const Trial& trial = report.trial;
  const Verdict& verdict = trial.verdict;
  const Judgement judgement = judgement_of(report);
  const bool names_secrets = secrets == Secrets::spelled_out;
  std::string text = judgement.sentence + '\n';
  for (const std::string& warning : judgement.warnings) text += fmt::format("Warning: {}\n", printable(warning));
  text += '\n';
  text += !names_secrets             ? verdicts_table(verdict)
          : verdict.erasures.empty() ? secrets_table(verdict)
                                     : erasures_table(verdict);
  text += '\n' + costs_table(judgement);
  if (names_secrets) text += (trial.is_table ? edited_columns(verdict.changes) : "") + impact_tables(report);
  if (trial.method.empty()) return text;
  text += '\n';
  if (trial.account.proved_optimal) text += fmt::format("The answer was {}.\n", optimality_of(trial));
  for (const std::string& note : trial.account.notes) text += fmt::format("Note: {}\n", printable(note));
  if (report.releases.empty()) return text + "No release was written, since no -o was given.\n";
  return fmt::format("{}Written, read back and mined afresh: {}\n", text, fmt::join(report.releases, ", "));
}

}  // namespace ruleveil
