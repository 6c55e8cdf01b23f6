#include "report/json.hpp"

namespace ruleveil {
namespace {

Json number_json(double number) {
  constexpr double greatest_exact = 9e15;
  return number == std::floor(number) && std::abs(number) < greatest_exact ? Json(Count(number)) : Json(number);
}

Json totals_json(const Totals& totals, JsonReport& json) {
  const auto total_json = [&](const ItemTotal& total) {
    return Json{{"item", json.item(total.name)},
                {"before", number_json(total.before)},
                {"after", number_json(total.after)},
                {"change", total.before == 0 && total.after != 0 ? Json() : Json(total.change())},
                {"place_before", total.place_before},
                {"place_after", total.place_after}};
  };
  return {{"moved", totals.moved.size()},
          {"items", listed(totals.moved, total_json)},
          {"top_ten_changes", listed(totals.displaced(), total_json)}};
}

Json value_json(const ValueImpact& value, JsonReport& json) {
  Json fields = {{"of", value.whole.name},
                 {"is_estimate", value.is_estimate},
                 {"before", number_json(value.whole.before)},
                 {"after", number_json(value.whole.after)}};
  fields.update(totals_json(value.items, json));
  return fields;
}

}  // namespace

void add_impact(const HidingReport& report, JsonReport& json) {
  const Verdict& verdict = report.trial.verdict;
  const Impact& impact = *verdict.impact;
  const auto lift_json = [&](const SecretLift& lift) {
    Json entry = json.sides(lift.sides);
    entry.update({{"line", lift.line}, {"before", or_null(lift.before)}, {"after", or_null(lift.after)}});
    return entry;
  };
  const auto table_json = [](const TableShift& shift) {
    return Json{{"columns", shift.columns}, {"distance", shift.distance}};
  };
  const auto reversal_json = [&](const Reversal& reversal) {
    Json entry = json.sides(reversal.sides);
    entry.update({{"line", reversal.line},
                  {"group", json.item(verdict.dictionary.name(reversal.group))},
                  {"rows", reversal.rows},
                  {"before", reversal.before},
                  {"after", reversal.after}});
    return entry;
  };
  json.fields.update({{"totals", totals_json(impact.totals, json)},
                      {"value", report.value ? value_json(*report.value, json) : Json()},
                      {"lifts", listed(impact.lifts, lift_json, whole_list)},
                      {"two_way_tables", listed(impact.tables, table_json)},
                      {"reversals", listed(impact.reversals, reversal_json)}});
}

}  // namespace ruleveil
