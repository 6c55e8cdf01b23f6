#pragma once

#include <string_view>

#include "hiding/problem.hpp"
#include "parallel/runtime.hpp"

namespace ruleveil {

// The options that a method can honour. A request for any other is refused.
struct Honours {
  bool edits = false;
  bool keep = false;
  bool freeze = false;
  bool effort = false;
  bool time_limit = false;
  bool checkpoint = false;
  bool min_count = true;
  bool swaps = false;  // and erasing
};

// What a method's plan holds. A rebuilt database is written as baskets or HDF5, not in the data's own layout.
enum class PlanKind { edits, rebuilt };

struct HidingMethod {
  std::string_view name;
  std::string_view summary;
  Honours honours;
  std::vector<std::string_view> tuning;  // the names that `--set` may give
  // Collective, with one answer on any number of ranks and threads. It empties no row, and throws a hiding_error if
  // it cannot hide a rule.
  HidingPlan (*plan)(Runtime&, const HidingProblem&) = nullptr;
  PlanKind plan_kind = PlanKind::edits;
};

// Every method, the default first.
const std::vector<HidingMethod>& hiding_methods();

// Throws an error that lists the methods if none has this name.
const HidingMethod& hiding_method(std::string_view name);

}  // namespace ruleveil
