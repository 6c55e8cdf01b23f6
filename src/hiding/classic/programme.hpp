#pragma once

#include "hiding/problem.hpp"
#include "parallel/communicator.hpp"

namespace ruleveil::classic {

// Minimise a sum of costs over whole numbers from zero up, under linear constraints.
class IntegerProgramme {
 public:
  static constexpr Count most_variables = 20'000;
  static constexpr Count most_terms = 500'000;

  struct Term {
    std::size_t constraint = 0;
    Count factor = 1;
  };
  struct Answer {
    std::vector<Count> values;  // they meet every constraint
    bool is_optimal = false;
  };

  explicit IntegerProgramme(const HidingProblem& problem) : problem_(problem) {}

  // Each returns the position of what it added. A programme that grows past the limits is refused.
  std::size_t add_at_most(Count bound);
  std::size_t add_at_least(Count bound);
  std::size_t add_variable(Count cost, Count most, const std::vector<Term>& terms);

  // Rank 0 solves it with CBC, within a number of nodes that --effort scales. Throws a hiding_error if that finds no
  // answer. Collective.
  Answer solve(const Communicator& ranks) const;

 private:
  struct Constraint {
    Count bound = 0;
    bool is_upper = false;
  };
  struct Variable {
    Count cost = 0;
    Count most = 0;
    std::vector<Term> terms;
  };
  Answer solve_here(bool with_heuristics) const;
  bool allows(const std::vector<Count>& values) const;

  const HidingProblem& problem_;
  std::vector<Constraint> constraints_;
  std::vector<Variable> variables_;
  Count term_count_ = 0;
};

}  // namespace ruleveil::classic
