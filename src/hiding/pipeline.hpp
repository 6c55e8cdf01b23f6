#pragma once

#include "hiding/problem.hpp"
#include "hiding/verification.hpp"

namespace ruleveil {

// Refuses an unknown method, and options that the method cannot honour. It needs no data and no secrets.
void check_request(const HidingRequest& request);

// Rows are grouped only for swaps, so grouping them asks for swaps. Refuses any other kind of edit.
void ask_for_swaps(HidingRequest& request);

// What a release must be like for this request, short of the depths, which only a Pipeline can draw.
Criteria criteria_of(const HidingRequest& request, Count examples);

struct CheckedPlan {
  HidingPlan plan;
  RowChanges changes;
};

// The one way from data to a judged release. `hide`, `compare` and the library all take it, so that a check made here
// protects them all. Every call is collective.
class Pipeline {
 public:
  // Mines the data, which must outlive the pipeline. `examples` is as in Criteria.
  Pipeline(Runtime& runtime, Database& data, const HidingRequest& request, Count examples = 0);

  const Baseline& baseline() const { return baseline_; }
  // The items that hiding is sure to consider editing.
  Itemset items_at_stake() const;

  // For these two, the request may differ from the first in its method, its seed and how hard it tries.
  HidingProblem problem_for(const HidingRequest& request);
  // Refuses a plan that edits a frozen item or empties a row. The data is left as it is.
  CheckedPlan plan(const HidingRequest& request);

  // Turns the data into the release, in place.
  void apply(CheckedPlan& checked);
  // Mines the release afresh. It may be the edited data, or what was read back from a file.
  Verdict judge(const Database& release, const CheckedPlan& checked) const;
  // Judges a plan and leaves the data as it was, with no second copy of the rows.
  Verdict try_out(const CheckedPlan& checked);

 private:
  std::uint64_t depth_key(std::uint64_t seed) const;
  Criteria drawn_criteria(const HidingRequest& request, Count examples) const;
  HidingPlan run_method(HidingProblem problem) const;

  Runtime& runtime_;
  Database& data_;
  std::uint64_t data_key_;
  Itemset frozen_;
  Baseline baseline_;
  Columns columns_;
};

// Throws a hiding_error unless the verdict is sound. The names are those of the rule files.
void require_sound(const Verdict& verdict, const HidingRequest& request, std::string_view secrets_name,
                   std::string_view keep_name);

}  // namespace ruleveil
