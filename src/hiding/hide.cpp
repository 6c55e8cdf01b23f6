#include "hiding/hide.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hiding/method.hpp"
#include "hiding/patterns.hpp"
#include "mining/frequent.hpp"

namespace ruleveil {
namespace {

constexpr int most_attempts = 20;

// The rules that a pattern matches in the planned release, but that the method was not asked to hide.
std::vector<Rule> created_matches(Runtime& runtime, const HidingProblem& problem, const HidingPlan& plan) {
  const HidingRequest& request = problem.request;
  if (std::ranges::all_of(request.secrets, &RulePattern::is_exact)) return {};
  // A rebuilt database may number its items anew; verification still refuses it if a match holds.
  if (plan.rebuilt && plan.rebuilt->dictionary != problem.data.dictionary) return {};
  const Partition rows = plan.rows_after(problem.data.rows);
  const Thresholds lowered = request.thresholds.for_rows(rows.total_rows).lowered_by(request.margin);
  const ItemsetTable frequent =
      mine_frequent(runtime, rows, problem.data.dictionary.size(), lowered.least_count(), request.limits);
  std::vector<Rule> matches = rules_named_by(request.secrets, ItemsetIndex(frequent), lowered);
  std::erase_if(matches, [&](const Rule& rule) { return std::ranges::binary_search(problem.sensitive, rule); });
  return matches;
}

}  // namespace

void check_request(const HidingRequest& request) {
  const HidingMethod& method = hiding_method(request.method);
  const auto refuse_unless = [&](bool honoured, bool given, std::string_view option) {
    if (given && !honoured) {
      throw input_error(fmt::format("--method {} cannot honour {}; drop one of the two", method.name, option));
    }
  };
  refuse_unless(method.honours.edits, request.edits.has_value(), "--edits");
  refuse_unless(method.honours.keep, !request.keep.empty(), "--keep");
  refuse_unless(method.honours.freeze, !request.frozen.empty(), "--freeze");
  refuse_unless(method.honours.effort, request.effort.has_value(), "--effort");
  refuse_unless(method.honours.time_limit, request.time_limit_seconds.has_value(), "--time-limit");
  refuse_unless(method.honours.checkpoint, request.checkpoint != nullptr, "--checkpoint");
  refuse_unless(method.honours.min_count, request.thresholds.min_count.has_value(), "--min-count");
  for (const auto& setting : request.tuning) {
    refuse_unless(std::ranges::count(method.tuning, setting.first) > 0, true, "--set " + setting.first);
  }
}

HidingPlan plan_hiding(Runtime& runtime, const Database& data, const ItemsetIndex& frequent,
                       const HidingRequest& request) {
  check_request(request);
  check_patterns(request.secrets, request.limits);
  const Thresholds stated = request.thresholds.for_rows(data.rows.total_rows);
  const Thresholds lowered = stated.lowered_by(request.margin);
  const EditKinds edits = request.edits.value_or(data.is_table() ? EditKinds::replace : EditKinds::remove);
  HidingProblem problem{request, data, frequent, stated, lowered, rules_named_by(request.secrets, frequent, lowered),
                        edits};
  // Edits can create a rule that a pattern matches. It then joins the secrets, and the method starts again.
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    HidingPlan plan = hiding_method(request.method).plan(runtime, problem);
    const std::vector<Rule> created = created_matches(runtime, problem, plan);
    if (created.empty()) return plan;
    problem.sensitive.insert(problem.sensitive.end(), created.begin(), created.end());
    std::ranges::sort(problem.sensitive);
  }
  throw hiding_error(fmt::format(
      "the edits of --method {} keep creating rules that a pattern matches; use the default method", request.method));
}

}  // namespace ruleveil
