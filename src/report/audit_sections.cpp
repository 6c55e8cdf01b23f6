#include "report/audit_sections.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/notation.hpp"
#include "report/audit_phrases.hpp"
#include "report/phrases.hpp"

namespace ruleveil {
namespace {

using Row = std::vector<std::string>;

bool leaks(Count line, const Verdict& verdict) {
  return std::ranges::any_of(verdict.leaks, [&](const Leak& leak) { return std::ranges::count(leak.lines, line) > 0; });
}

AuditSection verdicts_by_line(const AuditReport& report) {
  AuditSection section{"Secrets", "The figures are in --report, and on a terminal.", {{"Line", "Verdict"}}, "rl"};
  for (const PatternFate& secret : report.verdict().secrets) {
    const std::vector<const AuditedRule*> rules = rules_of(secret, report.audit);
    Row verdicts = {is_visible(secret, report.verdict())           ? "STILL HOLDS"
                    : leaks(secret.pattern.line, report.verdict()) ? "LEAKS"
                                                                   : "hidden"};
    const auto add_if_any = [&](std::string verdict, const std::function<bool(const AuditedRule&)>& applies) {
      if (std::ranges::none_of(rules, [&](const AuditedRule* rule) { return applies(*rule); })) return;
      verdicts.push_back(std::move(verdict));
    };
    add_if_any("shows in halves", &AuditedRule::shows_in_halves);
    for (const Suspicion suspicion : suspicions) {
      add_if_any(fmt::format("singled out by {}", name_of(suspicion)),
                 [&](const AuditedRule& rule) { return rule.is_singled_out(suspicion); });
    }
    add_if_any("predicted", [](const AuditedRule& rule) { return rule.prediction && rule.prediction->holds; });
    section.rows.push_back({std::to_string(secret.pattern.line), fmt::format("{}", fmt::join(verdicts, "; "))});
  }
  for (const ErasureFate& fate : report.verdict().erasures) {
    section.rows.push_back({std::to_string(fate.line), fate.exposed > 0                     ? "NOT ERASED"
                                                       : leaks(fate.line, report.verdict()) ? "LEAKS"
                                                                                            : "erased"});
  }
  return section;
}

std::string lift_text(const Contingency& counts) {
  return counts.whole == 0 ? "0" : fmt::format("{:.2f}", lift_of(counts));
}

AuditSection figures_by_rule(const AuditReport& report) {
  const Verdict& verdict = report.verdict();
  AuditSection section{"Secrets",
                       "Depth is in standard errors. Half is the chance that a random half of the rows shows the rule.",
                       {{"Line", "Lift", "Depth", "Half", "In the release", "Rule"}},
                       "rlrrll"};
  for (const PatternFate& secret : verdict.secrets) {
    const std::string line = std::to_string(secret.pattern.line);
    const std::vector<const AuditedRule*> rules = rules_of(secret, report.audit);
    for (const AuditedRule* audited : rules) {
      section.rows.push_back({line, fmt::format("{} -> {}", lift_text(audited->before), lift_text(audited->after)),
                              fmt::format("{:.1f}", audited->depth),
                              fmt::format("{:.0f}%", 100 * audited->chance_in_half), standing_of(*audited, verdict),
                              shown_rule(audited->rule, verdict)});
    }
    if (secret.rules.empty()) {
      const std::string pattern = printable(typed_pattern(secret.pattern, verdict.dictionary));
      if (rules.empty()) section.rows.push_back({line, "", "", "", "no rule matches", pattern});
      continue;
    }
    const RuleFate& nearest = secret.rules.front();
    if (std::ranges::any_of(rules, [&](const AuditedRule* audited) { return audited->rule == nearest.rule; })) continue;
    section.rows.push_back({line, "", "", "", standing_of(nearest, verdict),
                            shown_rule(nearest.rule, verdict) + ", the nearest that the line covers"});
  }
  return section;
}

AuditSection figures_by_tie(const Verdict& verdict) {
  AuditSection section{"Secrets",
                       "The association is in standard errors, and chance gives about -2 to 2.",
                       {{"Line", "Association", "In the release", "Sides"}},
                       "rlll"};
  for (const ErasureFate& fate : verdict.erasures) {
    for (const TieFate& tie : fate.ties) {
      section.rows.push_back({std::to_string(fate.line), fmt::format("{:.1f} -> {:.1f}", tie.before, tie.after),
                              &tie == fate.ties.data() ? standing_of(fate) : "", shown_rule(tie.sides, verdict)});
    }
  }
  return section;
}

std::string prediction_text(const AuditedRule& audited, const Verdict& verdict) {
  if (!audited.prediction) return "";
  const Prediction& prediction = *audited.prediction;
  Row sources;
  for (const Rule& rule : prediction.from) sources.push_back(shown_rule(rule, verdict));
  if (sources.empty()) sources.emplace_back("its subsets");
  return fmt::format("{} at {} and {}, by {}", prediction.holds ? "HOLDS" : "fails",
                     percent(prediction.counts.whole, verdict.release_rows),
                     percent(prediction.counts.whole, prediction.counts.antecedent), fmt::join(sources, " and "));
}

AuditSection ranks_by_rule(const AuditReport& report) {
  if (!report.audit.search) return {};
  const SearchExtent& search = *report.audit.search;
  AuditSection section{
      "Among the near misses",
      fmt::format("Ranks among {}{} with a rule that has {} or more of the rows that it needs.\n"
                  "A * marks a secret that a recipient who names {} would single out.",
                  counted(search.itemsets, "itemset"),
                  search.max_length ? fmt::format(" of up to {} items", *search.max_length) : "", percent(search.reach),
                  counted(report.audit.guesses(), "itemset")),
      {{"Line", "By depth", "By short rows", "By dent", "By usual depth", "Predicted support and confidence"}},
      "rrrrrl"};
  for (const AuditedRule& audited : report.audit.rules) {
    Row& row = section.rows.emplace_back(Row{std::to_string(audited.line)});
    for (const std::optional<Standing>& standing : audited.standings.values) {
      row.push_back(!standing ? "-" : (standing->is_singled_out ? "* " : "") + grouped_digits(standing->rank));
    }
    row.push_back(prediction_text(audited, report.verdict()));
  }
  return section;
}

std::string oddity_of(Mark::Kind kind, const std::string& column) {
  switch (kind) {
    case Mark::Kind::gap: return "no value of " + column;
    case Mark::Kind::two_values: return "two values of " + column;
    case Mark::Kind::too_short: return "fewer items than any row of the data";
    case Mark::Kind::unknown: return "an unknown cell";
    case Mark::Kind::stale_total: return fmt::format("a number in {} that does not fit the items", column);
    case Mark::Kind::lost_cell: return fmt::format("no cell in {} on the order's line that should have it", column);
  }
  return {};
}

AuditSection marked_rows(const AuditReport& report, Secrets secrets) {
  if (report.audit.marks.empty()) return {};
  AuditSection section{"Marks on the edited rows"};
  if (secrets == Secrets::by_line_number) {
    for (const Mark& mark : report.audit.marks) {
      Row row = {fmt::format("Rows have {}.", oddity_of(mark.kind, "a column"))};
      if (std::ranges::count(section.rows, row) == 0) section.rows.push_back(std::move(row));
    }
    return section;
  }
  section.alignments = "rrl";
  section.rows = {{"In the data", "In the release", "Rows with"}};
  for (const Mark& mark : report.audit.marks) {
    section.rows.push_back(
        {grouped_digits(mark.before), grouped_digits(mark.after), oddity_of(mark.kind, printable(mark.column))});
  }
  return section;
}

AuditSection new_combinations(const AuditReport& report) {
  if (report.audit.new_combinations.empty()) return {};
  AuditSection section{"Combinations that only the release has", "", {{"Rows", "Combination"}}, "rl"};
  const auto name = [&](Item item) { return printable(typed_name(report.verdict().dictionary.name(item))); };
  for (const NewCombination& found : report.audit.new_combinations) {
    section.rows.push_back(
        {grouped_digits(found.rows),
         fmt::format("{} {} {}", name(found.present), found.is_other_present ? "with" : "without", name(found.other))});
  }
  return section;
}

AuditSection item_labels(const AuditReport& report) {
  Itemset items;
  for (const AuditedRule& audited : report.audit.rules) items = united(items, audited.rule.whole());
  AuditSection section{"Items", "", {{"Item", "Description"}}, "ll"};
  for (const Item item : items) {
    const auto label = report.judged.labels.find(report.verdict().dictionary.name(item));
    if (label != report.judged.labels.end())
      section.rows.push_back({printable(label->first), printable(label->second)});
  }
  return section.rows.size() > 1 ? section : AuditSection();
}

}  // namespace

std::vector<AuditSection> sections_of(const AuditReport& report, Secrets secrets) {
  std::vector<AuditSection> sections;
  if (secrets == Secrets::spelled_out) {
    sections = {report.verdict().erasures.empty() ? figures_by_rule(report) : figures_by_tie(report.verdict()),
                ranks_by_rule(report), marked_rows(report, secrets), new_combinations(report), item_labels(report)};
  } else {
    sections = {verdicts_by_line(report), marked_rows(report, secrets)};
  }
  sections.push_back({"Advice"});
  for (std::string& sentence : advice_on(report, secrets)) sections.back().rows.push_back({std::move(sentence)});
  std::erase_if(sections, [](const AuditSection& section) { return section.rows.empty(); });
  return sections;
}

std::string summary_of(const AuditReport& report, Secrets secrets) {
  std::string text = verdict_sentence(report) + '\n';
  for (const AuditSection& section : sections_of(report, secrets)) {
    text += fmt::format("\n{}:\n", section.title);
    if (section.alignments.empty()) {
      for (const Row& row : section.rows) text += fmt::format("  - {}\n", row.front());
    } else {
      text += aligned(section.rows, section.alignments);
    }
    if (!section.explanation.empty()) text += section.explanation + '\n';
  }
  return text;
}

}  // namespace ruleveil
