#include "hiding/bounds.hpp"

#include <fmt/core.h>

#include "parallel/interruption.hpp"
#include "ruleveil/error.hpp"

namespace ruleveil {

void check_size(const HidingProblem& problem, Count size, Count most, std::string_view what) {
  if (size <= most) return;
  throw input_error(fmt::format("--method {} takes at most {} {}, and this problem has more; use the default method",
                                problem.request.method, most, what));
}

void check_deadline(const Communicator& ranks, const HidingProblem& problem) {
  stop_if_interrupted();
  const auto& deadline = problem.request.deadline;
  if (!deadline || !ranks.any(std::chrono::steady_clock::now() >= *deadline)) return;
  throw hiding_error("ran out of time; raise --time-limit");
}

}  // namespace ruleveil
