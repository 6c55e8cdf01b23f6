#include "report/judgement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "report/phrases.hpp"

namespace ruleveil {
namespace {

std::string thresholds_phrase(const Verdict& verdict, const StatedThresholds& thresholds) {
  const std::string rows =
      fmt::format("{} of {}", grouped_digits(verdict.release_stated.min_count), counted(verdict.release_rows, "row"));
  return fmt::format("support {} and confidence {}",
                     thresholds.support ? fmt::format("{} ({})", percent(*thresholds.support), rows) : rows,
                     percent(verdict.stated.confidence));
}

// The margin lowers each threshold by a share of itself.
std::string lowered_phrase(const Verdict& verdict, const StatedThresholds& thresholds) {
  const auto lowered = [&](Fraction share) {
    return fmt::format("{:.10g}%", 100 * share.value() * (1 - verdict.margin.value()));
  };
  return fmt::format("support {} and confidence {}",
                     thresholds.support
                         ? lowered(*thresholds.support)
                         : counted(verdict.release_stated.lowered_by(verdict.margin).least_count(), "row"),
                     lowered(verdict.stated.confidence));
}

std::vector<std::string> failures_of(const Verdict& verdict, const StatedThresholds& thresholds) {
  const std::string at = thresholds_phrase(verdict, thresholds);
  std::vector<std::string> failures;
  if (verdict.visible > 0) {
    failures.push_back(fmt::format("NOT HIDDEN: {} can be mined from the release at {}.",
                                   counted(verdict.visible, "sensitive rule"), at));
  } else if (verdict.within_margin > 0) {
    failures.push_back(fmt::format("NOT HIDDEN: the margin asks that no secret be found down to {}{}, but {} can be.",
                                   lowered_phrase(verdict, thresholds),
                                   verdict.has_depths ? ", nor at its own depth" : "",
                                   counted(verdict.within_margin, "sensitive rule")));
  } else if (!verdict.exposed_by_labels.empty()) {
    failures.push_back(
        fmt::format("NOT HIDDEN: the secrets on {} can be found in the release by the items' descriptions{}.",
                    line_list(verdict.exposed_by_labels), verdict.erasures.empty() ? " at " + at : ""));
  }
  std::ranges::move(failures_beyond_thresholds(verdict), std::back_inserter(failures));
  if (!verdict.broken_keeps.empty()) {
    failures.push_back(
        fmt::format("NOT KEPT: the rules to keep on {} do not all hold.", line_list(verdict.broken_keeps)));
  }
  return failures;
}

std::string success_of(const HidingReport& report) {
  const Verdict& verdict = report.trial.verdict;
  const std::string at = thresholds_phrase(verdict, report.run.thresholds);
  const char* extent = report.releases.empty() ? " in a trial only" : "";
  if (!verdict.erasures.empty()) {
    return fmt::format(
        "Erased{}: the two sides of each secret meet no more and no less often than chance allows. The other rules "
        "are counted at {}.",
        extent, at);
  }
  const std::string below =
      verdict.margin.numerator > 0 ? ", nor down to " + lowered_phrase(verdict, report.run.thresholds) : "";
  return fmt::format("Hidden{}: no sensitive rule can be mined from the release at {}{}.{}", extent, at, below,
                     verdict.has_depths ? " Each lies further down by an amount of its own." : "");
}

// Any other note is a warning, so that a new one cannot go unseen.
bool is_routine(std::string_view note) {
  const std::array openings = {"Read ", "resumed from ", "Running alone", "left out ", "Columns that are "};
  const std::array endings = {"--carry keeps a column unmined", "so that no row shows a gap."};
  return std::ranges::any_of(openings, [&](const char* words) { return note.starts_with(words); }) ||
         std::ranges::any_of(endings, [&](const char* words) { return note.ends_with(words); });
}

std::vector<std::string> warnings_of(const Trial& trial) {
  const Verdict& verdict = trial.verdict;
  const RowChanges& changes = verdict.changes;
  std::vector<std::string> warnings;
  if (verdict.erasures.empty() && verdict.held == 0)
    warnings.emplace_back("No sensitive rule holds in the data either, so check the thresholds.");
  if (verdict.erasures.empty() && verdict.longest_covered) {
    warnings.push_back(fmt::format("Of the rules that tell a secret, only those of up to {} are covered.",
                                   counted(*verdict.longest_covered, "item")));
  }
  if (trial.is_table && verdict.rows_correspond() && changes.removed > changes.added) {
    warnings.push_back(
        fmt::format("The release has {} more than the data. Blanks show a recipient where the secret was.",
                    counted(changes.removed - changes.added, "blank cell")));
  }
  if (changes.unknowns > 0) {
    warnings.push_back(fmt::format("The release has {}. A rule counts as holding in it only when it is certain to.",
                                   counted(changes.unknowns, "unknown cell")));
  }
  if (!verdict.rows_correspond() && !trial.method.empty())
    warnings.emplace_back("The release holds rows that stand for no real record.");
  if (verdict.impact && !verdict.impact->reversals.empty()) {
    warnings.push_back(
        fmt::format("A secret's tie is now reversed in {} of rows. An analysis there would find the opposite of the "
                    "data's overall tie.",
                    counted(std::ssize(verdict.impact->reversals), "group")));
  }
  return warnings;
}

std::vector<std::string> limits_of(const Verdict& verdict) {
  std::vector<std::string> limits;
  if (verdict.erasures.empty()) {
    limits.emplace_back(
        "A recipient who mines with low enough thresholds finds a hidden rule again, and one who sorts by lift may "
        "see that its items go together. Only `--erase` prevents that.");
  }
  const auto is_literal = [](const PatternFate& secret) { return !secret.pattern.covers_telling; };
  if (verdict.erasures.empty() && std::ranges::any_of(verdict.secrets, is_literal)) {
    limits.emplace_back(
        "With `--literal`, only the rules as written were judged. A longer or a reversed rule may still give a secret "
        "away.");
  }
  limits.emplace_back(
      "A secret that follows from rules which stay can be estimated from them. `ruleveil audit` tries this and other "
      "searches on a release.");
  limits.emplace_back(
      "Two releases that were made separately from the same rows undo each other. Make the next one with `--sent`.");
  limits.emplace_back("Hiding protects patterns, not individuals: most rows are released as they are.");
  return limits;
}

std::string headline_of(Outcome outcome, const Judgement& judgement, const Verdict& verdict) {
  const char* done = verdict.erasures.empty() ? "hidden" : "erased";
  switch (outcome) {
    case Outcome::passes: return fmt::format("Yes. The secrets are {}.", done);
    case Outcome::has_warnings:
      return fmt::format("Only if you accept the {} below.", judgement.warnings.size() == 1 ? "warning" : "warnings");
    case Outcome::no_release: return "There is no file to hand over: no release was written.";
    case Outcome::fails: break;
  }
  if (verdict.is_hidden()) return "No. A rule that had to be kept is lost.";
  return fmt::format("No. The secrets are not {}.", verdict.leaks.empty() ? done : "safe");
}

}  // namespace

std::vector<std::string> failures_beyond_thresholds(const Verdict& verdict) {
  std::vector<std::string> failures;
  std::vector<Count> lines;
  for (const ErasureFate& fate : verdict.erasures) {
    if (fate.exposed > 0) lines.push_back(fate.line);
  }
  if (!lines.empty()) {
    failures.push_back(fmt::format(
        "NOT ERASED: the sides of the secrets on {} meet more or less often than chance allows.", line_list(lines)));
  }
  for (const Leak& leak : verdict.leaks) {
    const std::string_view how = std::string_view(leak.how).substr(0, leak.how.find_last_not_of('.') + 1);
    failures.push_back(
        fmt::format("NOT HIDDEN: {}{}.", how, leak.lines.empty() ? "" : " (" + line_list(leak.lines) + ")"));
  }
  return failures;
}

std::string optimality_of(const Trial& trial) {
  if (!trial.account.proved_optimal) return "";
  const std::map<std::string, std::string> aims = {{"exact", "border itemsets lost, then in removals"},
                                                   {"exact-rows", "rows changed"},
                                                   {"extend", "border itemsets lost, then in items added"}};
  const auto aim = aims.find(trial.method);
  return fmt::format("{}proved optimal in {}", *trial.account.proved_optimal ? "" : "not ",
                     aim == aims.end() ? "the method's own aim" : aim->second);
}

Judgement judgement_of(const HidingReport& report) {
  const Trial& trial = report.trial;
  const Verdict& verdict = trial.verdict;
  Judgement judgement{.warnings = warnings_of(trial), .limits = limits_of(verdict), .costs = cost_lines(report)};
  for (const std::string& note : report.run.notes) {
    std::vector<std::string>& list = is_routine(note) ? judgement.notes : judgement.warnings;
    if (std::ranges::count(list, note) == 0) list.push_back(note);
  }
  judgement.outcome = !verdict.is_sound()          ? Outcome::fails
                      : report.releases.empty()    ? Outcome::no_release
                      : judgement.warnings.empty() ? Outcome::passes
                                                   : Outcome::has_warnings;
  judgement.headline = headline_of(judgement.outcome, judgement, verdict);
  judgement.sentence = verdict.is_sound()
                           ? success_of(report)
                           : fmt::format("{}", fmt::join(failures_of(verdict, report.run.thresholds), " "));
  return judgement;
}

}  // namespace ruleveil
