#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/spelling.hpp"
#include "report/hiding_files.hpp"
#include "report/json.hpp"
#include "report/ranking.hpp"

namespace ruleveil {
namespace {

Json value_json(const Sweep& sweep, std::size_t step) {
  const Fraction value = sweep.values[step];
  return sweep.setting == Sweep::Setting::secrets ? Json(value.numerator) : Json(value.value());
}

Json trial_row(const ComparedTrial& compared, const Sweep& sweep) {
  const Trial& trial = compared.trial;
  const bool has_verdict = compared.failure.empty();
  Json row = {{"method", trial.method}, {"seed", trial.seed}, {"sound", compared.is_sound()}};
  const Json figures = figures_json(trial.verdict);
  for (const auto& figure : figures.items()) row[figure.key()] = has_verdict ? figure.value() : Json();
  row["seconds"] = compared.seconds;
  row["over_time"] = compared.over_time;
  // It starts with a word, since a spreadsheet would run a cell such as `--method…` as a formula.
  row["failure"] = has_verdict ? Json() : Json("failed: " + compared.failure);
  row["kind"] = has_verdict ? Json(name_of(kind_of(trial))) : Json();
  row["totals_moved"] = has_verdict ? Json(trial.verdict.impact->totals.moved.size()) : Json();
  row["greatest_total_change"] = has_verdict ? Json(trial.verdict.impact->totals.greatest_change()) : Json();
  if (sweep.is_given()) row.update({{"sweep", sweep.name()}, {"sweep_value", value_json(sweep, compared.step)}});
  return row;
}

Json standing_json(const MethodStanding& one, const Sweep& sweep) {
  const auto spread = [&](const Spread& figures) {
    if (one.sound_trials == 0) return Json();
    return Json{{"mean", figures.mean},
                {"deviation", figures.deviation},
                {"least", figures.least},
                {"greatest", figures.greatest}};
  };
  return {{"method", one.method},
          {"sweep_value", sweep.is_given() ? value_json(sweep, one.step) : Json()},
          {"kind", one.sound_trials > 0 ? Json(name_of(one.kind)) : Json()},
          {"kind_description", one.sound_trials > 0 ? Json(description_of(one.kind)) : Json()},
          {"place", one.place > 0 ? Json(one.place) : Json()},
          {"trials", one.trials},
          {"sound_trials", one.sound_trials},
          {"side_effects", spread(one.side_effects)},
          {"lost", spread(one.lost)},
          {"ghost", spread(one.ghost)},
          {"edits", spread(one.edits)},
          {"untrue", spread(one.untrue)},
          {"totals_moved", spread(one.totals_moved)},
          {"greatest_total_change", spread(one.greatest_total_change)},
          {"seconds", spread(one.seconds)}};
}

}  // namespace

std::string json_of(const Comparison& comparison) {
  const Sweep& sweep = comparison.sweep;
  const Trial& best = comparison.trials[comparison.best.value_or(0)].trial;
  JsonReport json(best.verdict.dictionary, comparison.labels);
  // The comparison also reads as the report of its best trial, which needs no second run to be looked into.
  if (comparison.best) {
    add_hiding_report({comparison.run, best, {}, comparison.labels}, json);
  } else {
    json.fields = {{"command", comparison.run.command},
                   {"file_notes", comparison.run.notes},
                   {"settings", settings_json(comparison.run)},
                   {"phases", phases_json(comparison.run)}};
  }
  const auto standing = [&](const MethodStanding& one) { return standing_json(one, sweep); };
  const auto trial_json = [&](const ComparedTrial& compared) {
    Json row = trial_row(compared, sweep);
    row["rows_touched"] = compared.failure.empty() ? Json(compared.trial.verdict.rows_touched()) : Json();
    row.update(account_json(compared.trial));
    return row;
  };
  json.fields.update({{"sweep", sweep.is_given() ? Json(sweep.name()) : Json()},
                      {"leaders", leaders_of(comparison)},
                      {"ranking", listed(ranking_of(comparison), standing, whole_list)},
                      {"trials", listed(comparison.trials, trial_json, whole_list)}});
  return json.text();
}

std::string csv_of(const Comparison& comparison) {
  std::string text;
  for (const ComparedTrial& compared : comparison.trials) {
    const Json row = trial_row(compared, comparison.sweep);
    std::vector<std::string> names;
    std::vector<std::string> cells;
    for (const auto& field : row.items()) {
      const Json& value = field.value();
      names.push_back(field.key());
      cells.push_back(value.is_null() ? "" : value.is_string() ? in_quotes(value.get<std::string>()) : value.dump());
    }
    if (text.empty()) text = fmt::format("{}\n", fmt::join(names, ","));
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

}  // namespace ruleveil
