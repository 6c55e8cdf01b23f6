#include "workflow/value_impact.hpp"

#include "hiding/impact_totals.hpp"
#include "io/item_amounts.hpp"
#include "io/origin.hpp"

namespace ruleveil {
namespace {

ItemAmounts estimated_amounts(ItemAmounts amounts, const Totals& totals) {
  for (const ItemTotal& total : totals.moved) {
    double& amount = amounts.of_item[total.name];
    if (amounts.is_by_line) amounts.total += amount * total.change();
    amount += amount * total.change();
  }
  return amounts;
}

std::vector<double> by_item(const ItemAmounts& amounts, const Dictionary& names) {
  std::vector<double> sums(names.size());
  for (const auto& entry : amounts.of_item) {
    if (const auto item = names.find(entry.first)) sums[*item] = entry.second;
  }
  return sums;
}

}  // namespace

ValueImpact measure_value(Runtime& runtime, const std::string& expression, const Origin& origin,
                          const std::vector<std::string>& release_paths, const Verdict& verdict) {
  const ItemAmounts before = amounts_in_data(runtime, origin, expression);
  std::optional<ItemAmounts> after;
  const std::size_t parts = origin.parts.size();
  for (std::span paths = release_paths; !paths.empty() && paths.size() >= parts && !after;
       paths = paths.first(paths.size() - 1)) {
    after = parts == 0 ? amounts_in_release(runtime, paths.back(), origin, expression, verdict.release_rows)
                       : amounts_in_released_parts(runtime, paths.last(parts), origin, expression);
  }
  const bool is_estimate = !after;
  if (is_estimate) after = estimated_amounts(before, verdict.impact->totals);
  const Dictionary& names = verdict.dictionary;
  return {{expression, before.total, after->total},
          compare_totals(names, by_item(before, names), by_item(*after, names)),
          is_estimate};
}

}  // namespace ruleveil
