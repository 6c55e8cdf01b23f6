#pragma once

#include "hiding/method.hpp"

namespace ruleveil {

// The published cuckoos are one search. They differ in whether its later stages are on unless `--set` says otherwise.
enum class LaterStages { off, on };

HidingPlan plan_published_cuckoos(Runtime& runtime, const HidingProblem& problem, LaterStages stages);

// The names that `--set` may give.
std::vector<std::string_view> published_cuckoo_tuning();

}  // namespace ruleveil
