#pragma once

#include "hiding/problem.hpp"
#include "parallel/communicator.hpp"

namespace ruleveil::classic {

// Minimise a sum of costs over whole numbers from zero up, under linear constraints. Rank 0 runs CBC.
class IntegerProgramme {
 public:
  static constexpr Count most_variables = 20'000;
  static constexpr Count most_terms = 500'000;

  struct Answer {
    std::vector<Count> values;  // they meet every constraint
    Count cost = 0;
    bool is_optimal = false;
  };

  explicit IntegerProgramme(const HidingProblem& problem) : problem_(problem) {}

  // These bound a sum of variables, and return the constraint's position.
  std::size_t add_at_most(Count bound);
  std::size_t add_at_least(Count bound);
  // A variable that counts in each of these sums. A programme that grows past the limits is refused.
  void add_variable(Count cost, Count most, std::vector<std::size_t> constraints);
  // A variable of 0 or 1 that, at a cost, eases one constraint by `amount`.
  void add_waiver(Count cost, std::size_t constraint, Count amount);

  // The best answer found within a number of nodes that --effort scales, if any. Collective.
  std::optional<Answer> solve(const Communicator& ranks) const;
  // The fractional optimum, rounded down and then filled up greedily. It needs a full waiver for every lower bound,
  // and none for an upper one. Collective.
  Answer round_relaxation(const Communicator& ranks) const;

 private:
  struct Constraint {
    Count bound = 0;
    bool is_upper = false;
  };
  struct Variable {
    Count cost = 0;
    Count most = 0;
    std::vector<std::size_t> constraints;
    Count factor = 1;
    bool is_waiver = false;
  };
  struct SolverOutput {
    std::vector<double> values;
    bool is_optimal = false;
  };
  void add(Variable variable);
  SolverOutput run_solver(const Communicator& ranks, bool whole) const;
  std::vector<Count> sums_of(const std::vector<Count>& values) const;
  std::optional<Answer> checked(std::vector<Count> values, bool is_optimal) const;
  double gain_of(const Variable& variable, const std::vector<Count>& sums) const;

  const HidingProblem& problem_;
  std::vector<Constraint> constraints_;
  std::vector<Variable> variables_;
  Count term_count_ = 0;
};

}  // namespace ruleveil::classic
