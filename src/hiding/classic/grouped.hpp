#pragma once

#include "hiding/classic/clustering.hpp"
#include "hiding/problem.hpp"
#include "parallel/communicator.hpp"

namespace ruleveil::classic {

using CentreFinder = std::function<std::vector<Point>(const std::vector<Point>& points, Count count, Random random)>;

// Groups the sensitive rules that hold around `--set groups` centres, and hides the largest group first, by ISL and
// DSR. Collective.
HidingPlan hide_in_groups(const Communicator& ranks, const HidingProblem& problem, const CentreFinder& find_centres);

}  // namespace ruleveil::classic
