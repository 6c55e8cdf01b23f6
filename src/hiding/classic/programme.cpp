#include "hiding/classic/programme.hpp"

#include <Cbc_C_Interface.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "hiding/classic/tally.hpp"

namespace ruleveil::classic {
namespace {

constexpr double unbounded = std::numeric_limits<double>::max();

// A node of a large programme costs more, so it gets fewer.
int node_limit(Count terms, double effort) {
  const double nodes = std::clamp(2e7 / double(terms + 1), 300.0, 20'000.0);
  return int(std::clamp(nodes * effort, 1.0, 1e9));
}

void configure(Cbc_Model* model, int nodes, bool with_heuristics) {
  Cbc_setLogLevel(model, 0);
  Cbc_setParameter(model, "log", "0");
  Cbc_setParameter(model, "slog", "0");
  Cbc_setMaximumNodes(model, nodes);
  // The node limit bounds none of this work, which can take many times longer than plain diving.
  for (const char* extra : {"preprocess", "cuts"}) Cbc_setParameter(model, extra, "off");
  if (!with_heuristics) Cbc_setParameter(model, "heuristicsOnOff", "off");
  Cbc_setParameter(model, "strongBranching", "0");
  Cbc_setParameter(model, "trustPseudoCosts", "0");
  Cbc_setParameter(model, "nodeStrategy", "updepth");
}

}  // namespace

std::size_t IntegerProgramme::add_at_most(Count bound) {
  constraints_.push_back({bound, true});
  return constraints_.size() - 1;
}

std::size_t IntegerProgramme::add_at_least(Count bound) {
  constraints_.push_back({bound, false});
  return constraints_.size() - 1;
}

std::size_t IntegerProgramme::add_variable(Count cost, Count most, const std::vector<Term>& terms) {
  variables_.push_back({cost, most, terms});
  term_count_ += Count(terms.size());
  check_size(problem_, Count(variables_.size()), most_variables, "variables in its integer programme");
  check_size(problem_, term_count_, most_terms, "terms in its integer programme");
  return variables_.size() - 1;
}

IntegerProgramme::Answer IntegerProgramme::solve(const Communicator& ranks) const {
  Answer answer;
  ranks.on_root([&] {
    answer = solve_here(false);
    if (!allows(answer.values)) answer = solve_here(true);
    if (allows(answer.values)) return;
    throw hiding_error(
        "the solver found no answer within its limit of nodes; raise --effort, or use the default method");
  });
  ranks.broadcast(answer.values);
  answer.is_optimal = ranks.any(answer.is_optimal);
  return answer;
}

IntegerProgramme::Answer IntegerProgramme::solve_here(bool with_heuristics) const {
  std::vector<CoinBigIndex> starts = {0};
  std::vector<int> places;
  std::vector<double> factors;
  std::vector<double> most;
  std::vector<double> costs;
  for (const Variable& variable : variables_) {
    for (const Term& term : variable.terms) {
      places.push_back(int(term.constraint));
      factors.push_back(double(term.factor));
    }
    starts.push_back(CoinBigIndex(places.size()));
    most.push_back(double(variable.most));
    costs.push_back(double(variable.cost));
  }
  // Clp fails an assertion on the smallest programmes (coin-or/Clp#288), so each gets a few idle variables.
  const std::size_t columns = variables_.size() + 3;
  starts.resize(columns + 1, CoinBigIndex(places.size()));
  most.resize(columns);
  costs.resize(columns);
  std::vector<double> lower;
  std::vector<double> upper;
  for (const Constraint& constraint : constraints_) {
    lower.push_back(constraint.is_upper ? -unbounded : double(constraint.bound));
    upper.push_back(constraint.is_upper ? double(constraint.bound) : unbounded);
  }

  const std::unique_ptr<Cbc_Model, void (*)(Cbc_Model*)> model(Cbc_newModel(), Cbc_deleteModel);
  Cbc_loadProblem(model.get(), int(columns), int(lower.size()), starts.data(), places.data(), factors.data(), nullptr,
                  most.data(), costs.data(), lower.data(), upper.data());
  for (int variable = 0; variable < int(columns); ++variable) Cbc_setInteger(model.get(), variable);
  configure(model.get(), node_limit(term_count_, problem_.request.effort.value_or(1)), with_heuristics);
  Cbc_solve(model.get());

  Answer answer{{}, Cbc_isProvenOptimal(model.get()) != 0};
  const double* values = Cbc_getColSolution(model.get());
  for (std::size_t variable = 0; variable < variables_.size(); ++variable) {
    answer.values.push_back(std::llround(values[variable]));
  }
  return answer;
}

// The solver works in floating point and with tolerances, so its answer is checked in whole numbers.
bool IntegerProgramme::allows(const std::vector<Count>& values) const {
  std::vector<Count> sums(constraints_.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values[index] < 0 || values[index] > variables_[index].most) return false;
    for (const Term& term : variables_[index].terms) sums[term.constraint] += term.factor * values[index];
  }
  return std::ranges::equal(constraints_, sums, [](const Constraint& constraint, Count sum) {
    return constraint.is_upper ? sum <= constraint.bound : sum >= constraint.bound;
  });
}

}  // namespace ruleveil::classic
