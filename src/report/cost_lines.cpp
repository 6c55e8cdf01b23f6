#include <fmt/core.h>

#include <algorithm>

#include "report/judgement.hpp"
#include "report/phrases.hpp"

namespace ruleveil {
namespace {

using Lines = std::vector<CostLine>;

void add_rule_lines(const Verdict& verdict, Lines& lines) {
  const RuleTally& tally = verdict.tally;
  lines.push_back(
      {"Lost", grouped_digits(tally.lost),
       fmt::format("no longer holding, of the data's {}", counted(tally.rules - tally.sensitive, "other rule"))});
  if (verdict.erasures.empty()) {
    lines.push_back(
        {"Unavoidable", grouped_digits(tally.unavoidable), "bound to fall with the secrets, whatever the method"});
  } else {
    lines.push_back({"Counted apart", grouped_digits(tally.sensitive),
                     fmt::format("rules that have all of a secret's items, which are expected to change; {} still hold",
                                 grouped_digits(tally.sensitive_left))});
  }
  lines.push_back({"Ghost", grouped_digits(tally.ghost), "newly holding: in the release, but not in the data"});
}

void add_edit_lines(const Trial& trial, Lines& lines) {
  const Verdict& verdict = trial.verdict;
  const RowChanges& changes = verdict.changes;
  if (!verdict.rows_correspond()) {
    lines.push_back({"Rows", grouped_digits(verdict.release_rows),
                     verdict.rows == verdict.release_rows
                         ? "in another order than the data's, so they cannot be set side by side"
                         : fmt::format("in the release, against {} in the data", grouped_digits(verdict.rows))});
    lines.push_back({"Edits", grouped_digits(verdict.edits()), "by which the items' counts rose or fell"});
    return;
  }
  const std::string where =
      fmt::format("in {} of {}", grouped_digits(changes.rows_changed), counted(verdict.rows, "row"));
  if (trial.is_table && changes.unknowns == 0) {
    lines.push_back({"Changed", grouped_digits(std::max(changes.removed, changes.added)), "cells, " + where});
  } else if (changes.added > 0 && changes.net() == 0) {
    lines.push_back({"Moved", grouped_digits(changes.added), "items that went from one row to another, " + where});
  } else {
    const std::string unknowns = changes.unknowns > 0 ? grouped_digits(changes.unknowns) + " made unknown, " : "";
    lines.push_back(
        {"Edits", grouped_digits(verdict.edits()),
         fmt::format("{}{} removed and {} added, {}", unknowns, counted(changes.removed - changes.blocked, "item"),
                     grouped_digits(changes.untrue()), where)});
  }
  lines.push_back({"Untrue", grouped_digits(changes.untrue()),
                   changes.untrue() == 0 ? "the release states nothing false"
                   : trial.is_table      ? "cells that are no longer true"
                                         : "items in rows that never had them"});
  if (trial.is_table && changes.removed > changes.added) {
    lines.push_back({"Blanks", grouped_digits(changes.removed - changes.added),
                     "more than in the data: they show a recipient where the secret was"});
  }
}

std::string movement_of(const Totals& totals, std::string_view greatest) {
  const auto displaced = std::ssize(totals.displaced());
  return fmt::format("by up to {}; {}", rough_percent(totals.greatest_change()),
                     displaced == 0 ? fmt::format("the ten {} keep their places", greatest)
                                    : fmt::format("{} among the ten {} changed place", displaced, greatest));
}

CostLine totals_line(const Totals& totals) {
  return {"Totals moved", grouped_digits(std::ssize(totals.moved)),
          totals.moved.empty() ? "every item's total is unchanged"
                               : "items whose totals moved, " + movement_of(totals, "commonest")};
}

CostLine value_line(const ValueImpact& value) {
  const std::string items = value.items.moved.empty()
                                ? "every item's sum is unchanged"
                                : fmt::format("that of {} moved, {}", counted(std::ssize(value.items.moved), "item"),
                                              movement_of(value.items, "greatest"));
  return {"Value", signed_percent(value.whole.change()),
          fmt::format("in the sum of {}{}; {}", value.whole.name,
                      value.is_estimate ? ", estimated from each item's mean" : "", items)};
}

std::string shortfall_of(Coverage coverage) {
  return coverage.measured == coverage.all ? ""
                                           : fmt::format(" ({} of {} were measured)", grouped_digits(coverage.measured),
                                                         grouped_digits(coverage.all));
}

void add_table_lines(const Impact& impact, Lines& lines) {
  if (impact.table_coverage.all == 0) return;
  lines.push_back(
      {"Two-way tables", rough_percent(impact.tables.empty() ? 0 : impact.tables.front().distance),
       "of the rows are misplaced in the table of two columns that moved most" + shortfall_of(impact.table_coverage)});
  if (impact.group_coverage.all == 0) return;
  lines.push_back(
      {"Reversed", grouped_digits(std::ssize(impact.reversals)),
       "groups of rows in which a secret's tie now points the other way" + shortfall_of(impact.group_coverage)});
}

void add_costliest_secret(const Verdict& verdict, Lines& lines) {
  std::map<Count, Count> by_line;
  for (const SecretCost& cost : verdict.impact->costs) by_line[cost.line] += cost.side_effects;
  if (by_line.size() < 2) return;
  const auto costliest = std::ranges::max_element(by_line, {}, [](const auto& entry) { return entry.second; });
  if (costliest->second == 0) return;
  const double share = double(costliest->second) / double(verdict.tally.lost + verdict.tally.ghost);
  lines.push_back({"Costliest secret", fmt::format("{:.0f}%", 100 * share),
                   fmt::format("of the lost and ghost rules are put down to line {}", costliest->first)});
}

}  // namespace

std::vector<CostLine> cost_lines(const HidingReport& report) {
  const Verdict& verdict = report.trial.verdict;
  Lines lines;
  add_rule_lines(verdict, lines);
  if (verdict.impact) add_costliest_secret(verdict, lines);
  add_edit_lines(report.trial, lines);
  if (verdict.impact) lines.push_back(totals_line(verdict.impact->totals));
  if (report.value) lines.push_back(value_line(*report.value));
  if (verdict.impact) add_table_lines(*verdict.impact, lines);
  return lines;
}

}  // namespace ruleveil
