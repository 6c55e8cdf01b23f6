#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "report/hiding_summary.hpp"
#include "report/judgement.hpp"
#include "report/phrases.hpp"
#include "report/ranking.hpp"

namespace ruleveil {
namespace {

using Row = std::vector<std::string>;

// In a sweep, each row starts with the value of its step.
class StepTable {
 public:
  StepTable(const Sweep& sweep, Row heading, std::string_view alignments)
      : sweep_(sweep), alignments_(fmt::format("{}{}", sweep.is_given() ? "r" : "", alignments)) {
    if (sweep.is_given()) heading.emplace(heading.begin(), sweep.name());
    rows_.push_back(std::move(heading));
  }

  void add(std::size_t step, Row row) {
    if (sweep_.is_given()) row.insert(row.begin(), value_at(sweep_, step));
    rows_.push_back(std::move(row));
  }
  std::string text() const { return aligned(rows_, alignments_); }

 private:
  const Sweep& sweep_;
  std::string alignments_;
  std::vector<Row> rows_;
};

std::string remark_on(const ComparedTrial& compared) {
  const Trial& trial = compared.trial;
  Row remarks = {std::string(name_of(kind_of(trial)))};
  if (trial.verdict.visible == 0 && !trial.verdict.is_hidden())
    remarks.emplace_back(trial.verdict.erasures.empty() ? "a secret lies within the margin" : "a secret is not erased");
  if (!trial.verdict.broken_keeps.empty()) remarks.emplace_back("a rule to keep is lost");
  if (!trial.verdict.rows_correspond()) remarks.push_back(counted(trial.verdict.release_rows, "row"));
  if (trial.account.proved_optimal) remarks.push_back(optimality_of(trial));
  if (compared.over_time) remarks.emplace_back("ran out of time");
  return fmt::format("{}", fmt::join(remarks, "; "));
}

std::string trials_table(const Comparison& comparison) {
  StepTable table(comparison.sweep,
                  {"Method", "Seed", "Visible", "Lost", "Ghost", "Edits", "Rows changed", "False items", "Totals moved",
                   "By up to", "Seconds", ""},
                  "lrrrrrrrrrrl");
  for (const ComparedTrial& compared : comparison.trials) {
    const Trial& trial = compared.trial;
    const Verdict& verdict = trial.verdict;
    if (!compared.failure.empty()) {
      table.add(compared.step, {trial.method, std::to_string(trial.seed), "failed: " + printable(compared.failure)});
      continue;
    }
    const Totals& totals = verdict.impact->totals;
    table.add(compared.step, {trial.method, std::to_string(trial.seed), grouped_digits(verdict.visible),
                              grouped_digits(verdict.tally.lost), grouped_digits(verdict.tally.ghost),
                              grouped_digits(verdict.edits()), grouped_digits(verdict.rows_touched()),
                              kind_of(trial) == ReleaseKind::invents ? "" : grouped_digits(verdict.changes.untrue()),
                              grouped_digits(std::ssize(totals.moved)), rough_percent(totals.greatest_change()),
                              fmt::format("{:.2f}", compared.seconds), remark_on(compared)});
  }
  return table.text();
}

// With one seed and no sweep, the trials say it all.
std::string ranking_table(const Comparison& comparison) {
  const std::vector<MethodStanding> ranking = ranking_of(comparison);
  const bool has_seeds = ranking.size() < comparison.trials.size();
  if (!has_seeds && !comparison.sweep.is_given()) return "";
  const auto text = [&](const Spread& spread) {
    return has_seeds ? fmt::format("{:.1f} ± {:.1f}", spread.mean, spread.deviation) : amount_text(spread.mean);
  };
  StepTable table(comparison.sweep, {"Kind", "Place", "Method", "Lost + ghost", "Edits", "False items", "Totals moved"},
                  "lrlrrrr");
  for (const MethodStanding& one : ranking) {
    table.add(
        one.step,
        one.place == 0
            ? Row{"", "", one.method, fmt::format("sound in {} of {}", one.sound_trials, counted(one.trials, "trial"))}
            : Row{std::string(name_of(one.kind)), std::to_string(one.place), one.method, text(one.side_effects),
                  text(one.edits), one.kind == ReleaseKind::invents ? "" : text(one.untrue), text(one.totals_moved)});
  }
  return fmt::format("Each method among those of its kind{}:\n{}\nEvery trial:\n",
                     has_seeds ? "; mean ± standard deviation over the seeds" : "", table.text());
}

std::string heading_of(const Comparison& comparison) {
  const auto judged = std::ranges::find(comparison.trials, "", &ComparedTrial::failure);
  if (judged == comparison.trials.end()) return "No method gave a release.";
  const Verdict& verdict = judged->trial.verdict;
  if (comparison.sweep.is_given()) return fmt::format("The data has {}.", counted(verdict.rows, "row"));
  return fmt::format("The data has {} and {}, {} of them sensitive. Unavoidable losses: {}.",
                     counted(verdict.rows, "row"), counted(verdict.tally.rules, "rule"),
                     grouped_digits(verdict.tally.sensitive), grouped_digits(verdict.tally.unavoidable));
}

}  // namespace

std::string summary_of(const Comparison& comparison) {
  std::string text = heading_of(comparison) + '\n';
  for (const std::string& sentence : leaders_of(comparison)) text += sentence + '\n';
  return text + '\n' + ranking_table(comparison) + trials_table(comparison);
}

}  // namespace ruleveil
