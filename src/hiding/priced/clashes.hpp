#pragma once

#include "hiding/priced/ledger.hpp"

// Saying why a request cannot be met. Rules are named by their lines, since the message may end up in a log.
namespace ruleveil::priced {

// The rules that `--keep` names. Refuses those that do not hold, and those that must fall with a secret. Collective.
std::vector<Rule> rules_to_keep(const Communicator& ranks, const HidingProblem& problem);

// For the best plan found, which ends with these counts and breaks a kept rule.
Error broken_keeps_error(const HidingProblem& problem, const Ledger& ledger, const std::vector<Count>& counts);

// For a search that found no plan. It may know which secret it could not hide.
Error no_plan_error(const HidingProblem& problem, std::optional<SecretId> stuck_on);

// The same, from a search that was stopped before its last tries.
Error cut_short_error(const Error& no_plan);

}  // namespace ruleveil::priced
