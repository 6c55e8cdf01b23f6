#include "workflow/release_search.hpp"

namespace ruleveil {

CheckedPlan search_for_release(Runtime& runtime, const LoadedDatabase& data, const std::vector<std::string>& paths,
                               Pipeline& pipeline, const HidingRequest& request) {
  runtime.begin_phase("search");
  const auto check_columns = [&](const Itemset& items) {
    if (!paths.empty()) check_dependent_columns(runtime, data, items, paths);
  };
  const Itemset expected = pipeline.items_at_stake();
  check_columns(expected);
  CheckedPlan checked = pipeline.plan(request);
  // A method may also edit items of no secret. Rows that it makes up have no original to be betrayed.
  if (!checked.plan.rebuilt) check_columns(without(checked.changes.edited_items(data.database.dictionary), expected));
  return checked;
}

}  // namespace ruleveil
