#include "report/audit_phrases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/notation.hpp"
#include "report/phrases.hpp"

namespace ruleveil {
namespace {

std::vector<Count> lines_where(const Audit& audit, const std::function<bool(const AuditedRule&)>& applies) {
  std::set<Count> lines;
  for (const AuditedRule& audited : audit.rules) {
    if (applies(audited)) lines.insert(audited.line);
  }
  return {lines.begin(), lines.end()};
}

std::string_view remedy_for(Mark::Kind kind) {
  switch (kind) {
    case Mark::Kind::gap:
    case Mark::Kind::two_values:
      return "Give each edited row one other value of the column, as `hide` does by default.";
    case Mark::Kind::too_short: return "Replace items instead of removing them (--edits replace).";
    case Mark::Kind::unknown: return "Unknown cells show where the edits are. Use a method that writes none.";
    case Mark::Kind::stale_total:
    case Mark::Kind::lost_cell:
      return "Bring the columns that are not mined up to date, as `hide` does, or leave them out (--ignore).";
  }
  return {};
}

bool is_predicted_by_rules(const AuditedRule& audited) {
  return audited.prediction && audited.prediction->holds && !audited.prediction->from.empty();
}

}  // namespace

std::string verdict_sentence(const AuditReport& report) {
  const Verdict& verdict = report.verdict();
  std::vector<std::string> sentences;
  if (verdict.visible > 0) sentences.emplace_back("NOT HIDDEN: a secret can be mined from the release.");
  std::ranges::move(report.other_failures(), std::back_inserter(sentences));
  if (!report.audit.marks.empty()) sentences.emplace_back("MARKED: the release shows which rows were edited.");
  const bool erases = !verdict.erasures.empty();
  if (report.passes()) {
    sentences.push_back(fmt::format("Passed: {}, and no mark was found on the edited rows.",
                                    erases ? "every secret is erased" : "no secret holds"));
  }
  if (const auto files = std::ssize(report.judged.releases); files > 1) {
    sentences.push_back(fmt::format("The {} were checked alone and together.", counted(files, "file")));
  }
  if (erases) return fmt::format("{}", fmt::join(sentences, " "));
  if (verdict.held == 0) sentences.emplace_back("No secret holds in the data, so check the thresholds.");
  const auto suspects = Count(lines_where(report.audit, [](const auto& rule) { return rule.is_singled_out(); }).size());
  if (report.audit.search) {
    sentences.push_back(fmt::format("{} recipient who searches the near misses singles out {} of {}.",
                                    report.passes() && suspects > 0 ? "But a" : "A", grouped_digits(suspects),
                                    counted(Count(verdict.secrets.size()), "secret")));
  } else {
    sentences.emplace_back("The near misses are too many, and were not searched.");
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string_view name_of(Suspicion suspicion) {
  return BySuspicion<std::string_view>{{"depth", "short rows", "dent", "usual depth"}}[suspicion];
}

std::string standing_of(const AuditedRule& audited, const Verdict& verdict) {
  return standing_of(RuleFate{.after = RuleCounts{audited.after.whole, audited.after.antecedent}}, verdict);
}

bool is_visible(const PatternFate& secret, const Verdict& verdict) {
  return std::ranges::any_of(secret.rules,
                             [&](const RuleFate& rule) { return verdict.release_stated.holds(*rule.after); });
}

std::vector<const AuditedRule*> rules_of(const PatternFate& secret, const Audit& audit) {
  std::vector<const AuditedRule*> rules;
  for (const AuditedRule& audited : audit.rules) {
    if (audited.line == secret.pattern.line) rules.push_back(&audited);
  }
  return rules;
}

std::string shown_rule(const Rule& rule, const Verdict& verdict) {
  return printable(typed_rule(rule, verdict.dictionary));
}

std::vector<std::string> advice_on(const AuditReport& report, Secrets secrets) {
  const Audit& audit = report.audit;
  const Verdict& verdict = report.verdict();
  std::vector<std::string> advice;
  const auto add = [&](std::string sentence) {
    if (std::ranges::count(advice, sentence) == 0) advice.push_back(std::move(sentence));
  };
  const auto add_for = [&](const std::vector<Count>& lines, std::string_view sentence) {
    if (!lines.empty()) add(fmt::format("For {}: {}", line_list(lines), sentence));
  };
  const auto hidden_where = [&](const std::function<bool(const AuditedRule&)>& applies) {
    return lines_where(audit, [&](const AuditedRule& rule) {
      return !verdict.release_stated.holds({rule.after.whole, rule.after.antecedent}) && applies(rule);
    });
  };

  const Verdict without_leaks{.secrets = verdict.secrets, .erasures = verdict.erasures};
  add_for(without_leaks.exposed_lines(),
          verdict.erasures.empty()
              ? "the secret, or a rule that tells it, still holds. Do not send this release. If it was made with "
                "--erase, audit it with --erase."
              : "the two sides meet more or less often than chance allows. Do not send this release.");
  add_for(Verdict{.leaks = verdict.leaks}.exposed_lines(),
          "a recipient gets the secret by combining files, or from one of them alone. Make all parts in one run, and a "
          "later release with `hide --sent` or from the earlier release.");
  for (const Mark& mark : audit.marks) add(std::string(remedy_for(mark.kind)));
  add_for(
      hidden_where(&AuditedRule::shows_in_halves),
      "the rule lies so near the thresholds that a part of the rows shows it. Hide it deeper, with a larger --margin.");
  add_for(hidden_where([](const AuditedRule& rule) { return rule.is_singled_out(Suspicion::depth); }),
          "few other rules lie at the same depth. A larger --margin moves it among more neighbours.");
  add_for(hidden_where([](const AuditedRule& rule) { return rule.is_singled_out(Suspicion::short_rows); }),
          "short rows lack the rule unusually often. Spread its edits over rows of all lengths.");
  add_for(hidden_where([](const AuditedRule& rule) { return rule.is_singled_out(Suspicion::dent); }),
          "the rule is much rarer than its subsets predict. Hide a rule among those subsets as well.");
  add_for(
      hidden_where([](const AuditedRule& rule) { return rule.is_singled_out(Suspicion::usual_depth); }),
      "the rule stands out among those at the depths that `hide` uses by default. A larger --margin moves it away.");
  add_for(hidden_where([](const AuditedRule& rule) { return rule.is_singled_out(); }),
          "to make the rule no finding at any threshold, instead of a near miss, hide with --erase.");
  if (secrets == Secrets::by_line_number) {
    add_for(hidden_where(is_predicted_by_rules),
            "the rule follows from rules that stay. Hide those too; --report names them.");
  } else {
    for (const AuditedRule& audited : audit.rules) {
      if (!is_predicted_by_rules(audited)) continue;
      std::vector<std::string> rules;
      for (const Rule& rule : audited.prediction->from) rules.push_back(shown_rule(rule, verdict));
      add_for({audited.line},
              fmt::format("the rule follows from what stays. Hide {} as well.", fmt::join(rules, " or ")));
    }
  }
  if (!audit.new_combinations.empty()) {
    add("Some edited rows have a combination that no row of the data has. If a recipient knows it to be impossible, "
        "--freeze those items.");
  }
  add_for(hidden_where(&AuditedRule::is_still_associated),
          "the two sides still meet more often than chance has it, so a recipient who lowers the thresholds finds the "
          "tie. To remove the tie itself, hide with --erase.");
  return advice;
}

}  // namespace ruleveil
