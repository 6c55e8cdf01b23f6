#include "hiding/classic/programme.hpp"

#include <Cbc_C_Interface.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "hiding/bounds.hpp"

namespace ruleveil::classic {
namespace {

constexpr double unbounded = std::numeric_limits<double>::max();
constexpr double tolerance = 1e-6;

// A node of a large programme costs more, so it gets fewer.
int node_limit(Count terms, double effort) {
  const double nodes = std::clamp(2e7 / double(terms + 1), 300.0, 20'000.0);
  return int(std::clamp(nodes * effort, 1.0, 1e9));
}

// The solver stops just after the deadline, so that an answer which was cut short is never used.
void set_deadline(Cbc_Model* model, std::chrono::steady_clock::time_point deadline) {
  const std::chrono::duration<double> left = deadline - std::chrono::steady_clock::now();
  Cbc_setParameter(model, "timeMode", "elapsed");
  Cbc_setMaximumSeconds(model, std::max(0.0, left.count()) + 0.1);
}

void configure(Cbc_Model* model, int nodes) {
  Cbc_setLogLevel(model, 0);
  Cbc_setParameter(model, "log", "0");
  Cbc_setParameter(model, "slog", "0");
  Cbc_setMaximumNodes(model, nodes);
  // The node limit bounds none of this work, which can take many times longer than the branching itself.
  for (const char* extra : {"preprocess", "cuts", "heuristicsOnOff"}) Cbc_setParameter(model, extra, "off");
  Cbc_setParameter(model, "strongBranching", "0");
  Cbc_setParameter(model, "trustPseudoCosts", "0");
  // Waivers cost most, so they are settled first.
  Cbc_setParameter(model, "costStrategy", "priorities");
  Cbc_setParameter(model, "nodeStrategy", "fewest");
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

void IntegerProgramme::add_variable(Count cost, Count most, std::vector<std::size_t> constraints) {
  add({cost, most, std::move(constraints)});
}

void IntegerProgramme::add_waiver(Count cost, std::size_t constraint, Count amount) {
  add({cost, 1, {constraint}, constraints_[constraint].is_upper ? -amount : amount, true});
}

void IntegerProgramme::add(Variable variable) {
  term_count_ += Count(variable.constraints.size());
  variables_.push_back(std::move(variable));
  check_size(problem_, Count(variables_.size()), most_variables, "variables in its integer programme");
  check_size(problem_, term_count_, most_terms, "terms in its integer programme");
}

std::optional<IntegerProgramme::Answer> IntegerProgramme::solve(const Communicator& ranks) const {
  const SolverOutput output = run_solver(ranks, true);
  std::vector<Count> values(variables_.size());
  std::ranges::transform(output.values, values.begin(), [](double value) { return std::llround(value); });
  return checked(std::move(values), output.is_optimal);
}

IntegerProgramme::Answer IntegerProgramme::round_relaxation(const Communicator& ranks) const {
  const SolverOutput output = run_solver(ranks, false);
  std::vector<Count> values(variables_.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!variables_[index].is_waiver) values[index] = Count(output.values[index] + tolerance);
  }
  std::vector<Count> sums = sums_of(values);
  while (true) {
    check_deadline(ranks, problem_);
    std::size_t best = 0;
    double best_gain = 0;
    for (std::size_t index = 0; index < values.size(); ++index) {
      const double gain = values[index] < variables_[index].most ? gain_of(variables_[index], sums) : 0;
      if (gain <= best_gain) continue;
      best = index;
      best_gain = gain;
    }
    if (best_gain == 0) break;
    ++values[best];
    for (const std::size_t constraint : variables_[best].constraints) ++sums[constraint];
  }
  for (std::size_t index = 0; index < values.size(); ++index) {
    const std::size_t waived = variables_[index].constraints.front();
    if (variables_[index].is_waiver) values[index] = Count(sums[waived] < constraints_[waived].bound);
  }
  const auto answer = checked(std::move(values), false);
  if (!answer) throw hiding_error("the solver's answer breaks its constraints; use the default method");
  return *answer;
}

// What one more of the variable is worth: most to the sums that are nearly large enough, and nothing if one is full.
double IntegerProgramme::gain_of(const Variable& variable, const std::vector<Count>& sums) const {
  if (variable.is_waiver) return 0;
  double gain = 0;
  for (const std::size_t constraint : variable.constraints) {
    const Count gap = constraints_[constraint].bound - sums[constraint];
    if (constraints_[constraint].is_upper && gap <= 0) return 0;
    if (!constraints_[constraint].is_upper && gap > 0) gain += 1 / double(gap);
  }
  return gain;
}

IntegerProgramme::SolverOutput IntegerProgramme::run_solver(const Communicator& ranks, bool whole) const {
  std::vector<CoinBigIndex> starts = {0};
  std::vector<int> places;
  std::vector<double> factors;
  std::vector<double> most;
  std::vector<double> costs;
  for (const Variable& variable : variables_) {
    places.insert(places.end(), variable.constraints.begin(), variable.constraints.end());
    factors.resize(places.size(), double(variable.factor));
    starts.push_back(CoinBigIndex(places.size()));
    most.push_back(double(variable.most));
    costs.push_back(double(variable.cost));
  }
  // Clp fails an assertion on the smallest programmes, so each gets a few idle variables.
  const int columns = int(variables_.size()) + 3;
  starts.resize(columns + 1, CoinBigIndex(places.size()));
  most.resize(columns);
  costs.resize(columns);
  std::vector<double> lower;
  std::vector<double> upper;
  for (const Constraint& constraint : constraints_) {
    lower.push_back(constraint.is_upper ? -unbounded : double(constraint.bound));
    upper.push_back(constraint.is_upper ? double(constraint.bound) : unbounded);
  }

  SolverOutput output;
  ranks.on_root([&] {
    const std::unique_ptr<Cbc_Model, void (*)(Cbc_Model*)> model(Cbc_newModel(), Cbc_deleteModel);
    Cbc_loadProblem(model.get(), columns, int(lower.size()), starts.data(), places.data(), factors.data(), nullptr,
                    most.data(), costs.data(), lower.data(), upper.data());
    for (int column = 0; whole && column < columns; ++column) Cbc_setInteger(model.get(), column);
    configure(model.get(), node_limit(term_count_, problem_.request.effort.value_or(1)));
    if (problem_.request.deadline) set_deadline(model.get(), *problem_.request.deadline);
    Cbc_solve(model.get());
    const double* values = Cbc_getColSolution(model.get());
    output = {{values, values + variables_.size()}, Cbc_isProvenOptimal(model.get()) != 0};
  });
  check_deadline(ranks, problem_);
  ranks.broadcast(output.values);
  output.is_optimal = ranks.any(output.is_optimal);
  return output;
}

std::vector<Count> IntegerProgramme::sums_of(const std::vector<Count>& values) const {
  std::vector<Count> sums(constraints_.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    const Variable& variable = variables_[index];
    for (const std::size_t constraint : variable.constraints) sums[constraint] += variable.factor * values[index];
  }
  return sums;
}

// The solver works in floating point and with tolerances, so its answer is checked in whole numbers.
std::optional<IntegerProgramme::Answer> IntegerProgramme::checked(std::vector<Count> values, bool is_optimal) const {
  Count cost = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values[index] < 0 || values[index] > variables_[index].most) return std::nullopt;
    cost += variables_[index].cost * values[index];
  }
  const auto is_met = [](const Constraint& constraint, Count sum) {
    return constraint.is_upper ? sum <= constraint.bound : sum >= constraint.bound;
  };
  if (!std::ranges::equal(constraints_, sums_of(values), is_met)) return std::nullopt;
  return Answer{std::move(values), cost, is_optimal};
}

}  // namespace ruleveil::classic
