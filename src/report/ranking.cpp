#include "report/ranking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hiding/method.hpp"
#include "report/phrases.hpp"

namespace ruleveil {
namespace {

using Trials = std::vector<const ComparedTrial*>;

Spread spread_of(const Trials& trials, const std::function<double(const ComparedTrial&)>& figure_of) {
  if (trials.empty()) return {};
  std::vector<double> figures;
  double sum = 0;
  for (const ComparedTrial* compared : trials) sum += figures.emplace_back(figure_of(*compared));
  const auto count = double(figures.size());
  double squares = 0;
  for (const double figure : figures) squares += std::pow(figure - sum / count, 2);
  return {sum / count, std::sqrt(squares / std::max(1.0, count - 1)), std::ranges::min(figures),
          std::ranges::max(figures)};
}

MethodStanding standing_over(Trials trials) {
  MethodStanding standing{
      .method = trials.front()->trial.method, .step = trials.front()->step, .trials = std::ssize(trials)};
  std::erase_if(trials, [](const ComparedTrial* compared) { return !compared->is_sound(); });
  standing.sound_trials = std::ssize(trials);
  for (const ComparedTrial* compared : trials) standing.kind = std::max(standing.kind, kind_of(compared->trial));
  const auto spread = [&](const std::function<double(const Verdict&)>& figure_of) {
    return spread_of(trials, [&](const ComparedTrial& compared) { return figure_of(compared.trial.verdict); });
  };
  standing.side_effects = spread([](const Verdict& verdict) { return verdict.tally.lost + verdict.tally.ghost; });
  standing.lost = spread([](const Verdict& verdict) { return verdict.tally.lost; });
  standing.ghost = spread([](const Verdict& verdict) { return verdict.tally.ghost; });
  standing.edits = spread(&Verdict::edits);
  standing.untrue = spread([](const Verdict& verdict) { return verdict.changes.untrue(); });
  standing.totals_moved = spread([](const Verdict& verdict) { return verdict.impact->totals.moved.size(); });
  standing.greatest_total_change =
      spread([](const Verdict& verdict) { return verdict.impact->totals.greatest_change(); });
  standing.seconds = spread_of(trials, &ComparedTrial::seconds);
  return standing;
}

}  // namespace

ReleaseKind kind_of(const Trial& trial) {
  const RowChanges& changes = trial.verdict.changes;
  if (changes.unknowns > 0) return ReleaseKind::blocks;
  if (changes.added == 0) return ReleaseKind::removes;
  if (hiding_method(trial.method).plan_kind == PlanKind::rebuilt) return ReleaseKind::invents;
  return changes.net() == 0 ? ReleaseKind::swaps : ReleaseKind::adds;
}

std::string_view name_of(ReleaseKind kind) {
  return std::array{"removes", "swaps", "adds", "blocks", "invents"}.at(std::size_t(kind));
}

std::string_view description_of(ReleaseKind kind) {
  return std::array{"only remove items", "swap items and keep every total", "put in false items",
                    "mark cells as unknown", "make up rows"}
      .at(std::size_t(kind));
}

std::vector<MethodStanding> ranking_of(const Comparison& comparison) {
  std::map<std::pair<std::size_t, std::string>, Trials> by_method;
  for (const ComparedTrial& compared : comparison.trials)
    by_method[{compared.step, compared.trial.method}].push_back(&compared);
  std::vector<MethodStanding> ranking;
  ranking.reserve(by_method.size());
  for (const auto& entry : by_method) ranking.push_back(standing_over(entry.second));
  const auto league_of = [](const MethodStanding& one) {
    return std::tuple(one.step, one.sound_trials < one.trials, one.kind);
  };
  std::ranges::stable_sort(ranking, {}, [&](const MethodStanding& one) {
    return std::tuple(league_of(one), one.side_effects.mean, one.edits.mean);
  });
  for (MethodStanding& one : ranking) {
    const auto beats_it = [&](const MethodStanding& other) {
      return league_of(other) == league_of(one) && other.side_effects.mean < one.side_effects.mean;
    };
    if (one.sound_trials == one.trials) one.place = 1 + std::ranges::count_if(ranking, beats_it);
  }
  return ranking;
}

std::vector<std::string> leaders_of(const Comparison& comparison) {
  if (comparison.sweep.is_given()) return {};
  std::map<ReleaseKind, std::vector<MethodStanding>> by_kind;
  for (MethodStanding& one : ranking_of(comparison)) {
    if (one.place == 1) by_kind[one.kind].push_back(std::move(one));
  }
  std::vector<std::string> sentences;
  for (const auto& entry : by_kind) {
    std::vector<std::string> names;
    for (const MethodStanding& one : entry.second) {
      const bool is_untrue = one.kind == ReleaseKind::adds || one.kind == ReleaseKind::swaps;
      names.push_back(is_untrue
                          ? fmt::format("{} ({})", one.method, counted(std::llround(one.untrue.mean), "false item"))
                          : one.method);
    }
    const MethodStanding& first = entry.second.front();
    sentences.push_back(fmt::format("Of the methods that {}, {} {} the fewest lost + ghost rules: {}{}.",
                                    description_of(entry.first), listed_in_words(names),
                                    names.size() == 1 ? "has" : "tie for", amount_text(first.side_effects.mean),
                                    first.trials > 1 ? " on average" : ""));
  }
  return sentences;
}

std::string value_at(const Sweep& sweep, std::size_t step) {
  const Fraction value = sweep.values[step];
  return sweep.setting == Sweep::Setting::secrets ? std::to_string(value.numerator) : percent(value);
}

}  // namespace ruleveil
