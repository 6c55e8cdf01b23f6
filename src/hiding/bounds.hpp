#pragma once

#include <string_view>

#include "hiding/problem.hpp"
#include "parallel/communicator.hpp"

// Where a method gives up.
namespace ruleveil {

// Refuses a problem that has more than `most` of `what`. The size must be the same on all ranks.
void check_size(const HidingProblem& problem, Count size, Count most, std::string_view what);

// Throws a hiding_error once the request's deadline, if it has one, has passed on any rank. Collective.
void check_deadline(const Communicator& ranks, const HidingProblem& problem);

}  // namespace ruleveil
