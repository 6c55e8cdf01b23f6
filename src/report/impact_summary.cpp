#include "report/impact_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/notation.hpp"
#include "report/phrases.hpp"

namespace ruleveil {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t few = 5;
constexpr std::size_t many = 20;

template <class Element, class MakeRow>
std::string titled_table(std::string_view title, Row heading, std::string_view alignments,
                         const std::vector<Element>& elements, std::size_t most, const MakeRow& row_of) {
  if (elements.empty()) return "";
  std::vector<Row> rows = {std::move(heading)};
  for (const Element& element : std::span(elements).first(std::min(most, elements.size())))
    rows.push_back(row_of(element));
  const std::string rest =
      elements.size() > most ? fmt::format("  and {} more\n", grouped_digits(Count(elements.size() - most))) : "";
  return fmt::format("\n{}:\n{}{}", title, aligned(rows, alignments), rest);
}

std::string totals_tables(const Totals& totals, const std::string& kind, std::string_view greatest,
                          const ItemLabels& labels) {
  const auto name_of = [&](const ItemTotal& total) {
    const auto label = labels.find(total.name);
    return printable(label == labels.end() ? total.name : total.name + ": " + label->second);
  };
  return titled_table(kind + " that moved most", {"Before", "After", "Change", "Item"}, "rrrl", totals.moved, few,
                      [&](const ItemTotal& total) -> Row {
                        return {amount_text(total.before), amount_text(total.after),
                                total.before == 0 ? "new" : signed_percent(total.change()), name_of(total)};
                      }) +
         titled_table(fmt::format("Changes among the ten {}", greatest), {"Place", "Item"}, "ll", totals.displaced(),
                      many, [&](const ItemTotal& total) -> Row {
                        return {fmt::format("{} -> {}", total.place_before, total.place_after), name_of(total)};
                      });
}

std::string lifts_table(const Verdict& verdict) {
  const auto text = [](std::optional<double> lift) { return lift ? fmt::format("{:.2f}", *lift) : "none"; };
  const Impact& impact = *verdict.impact;
  std::vector<SecretLift> lifts;
  for (std::size_t place = 0; place < impact.lifts.size(); ++place) {
    if (place < few || impact.lifts[place - few].line != impact.lifts[place].line) lifts.push_back(impact.lifts[place]);
  }
  Count last_line = -1;
  return titled_table(
      "Each secret's lift, where 1 is independence, and the lost and ghost rules put down to it",
      {"Line", "Lift", "Cost", "Sides"}, "rlrl", lifts, lifts.size(), [&](const SecretLift& lift) -> Row {
        const bool is_first = std::exchange(last_line, lift.line) != lift.line;
        return {is_first ? std::to_string(lift.line) : "", text(lift.before) + " -> " + text(lift.after),
                is_first ? grouped_digits(impact.side_effects_of(lift.line)) : "",
                printable(typed_rule(lift.sides, verdict.dictionary))};
      });
}

std::string table_tables(const Verdict& verdict) {
  return titled_table("Two-way tables that moved most", {"Rows misplaced", "Columns"}, "rl", verdict.impact->tables,
                      few,
                      [](const TableShift& shift) -> Row {
                        return {rough_percent(shift.distance), printable(shift.columns[0] + " by " + shift.columns[1])};
                      }) +
         titled_table("Groups in which a secret's tie is now reversed; the association is in standard errors",
                      {"Line", "Association", "Rows", "Group"}, "rlrl", verdict.impact->reversals, many,
                      [&](const Reversal& reversal) -> Row {
                        return {std::to_string(reversal.line),
                                fmt::format("{:.1f} -> {:.1f}", reversal.before, reversal.after),
                                grouped_digits(reversal.rows), printable(verdict.dictionary.name(reversal.group))};
                      });
}

}  // namespace

std::string impact_tables(const HidingReport& report) {
  const Verdict& verdict = report.trial.verdict;
  if (!verdict.impact) return "";
  std::string text = titled_table(
      "Rules to keep that no longer hold", {"Line", "Rule"}, "rl", verdict.impact->lost_keeps, many,
      [&](const PatternFate& keep) -> Row {
        return {std::to_string(keep.pattern.line), printable(typed_pattern(keep.pattern, verdict.dictionary))};
      });
  text += lifts_table(verdict) + totals_tables(verdict.impact->totals, "Totals", "commonest", report.labels);
  if (report.value) {
    text += totals_tables(report.value->items, "Sums of " + printable(report.value->whole.name), "greatest sums",
                          report.labels);
  }
  return text + table_tables(verdict);
}

}  // namespace ruleveil
