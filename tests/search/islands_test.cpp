#include "search/islands.hpp"

#include <algorithm>

#include "support/catch.hpp"
#include "support/world.hpp"

namespace ruleveil::test {
namespace {

// A solution is a line of zeros and ones, and costs its zeros. An island can find one better place in a generation.
class Ones : public IslandProblem {
 public:
  static constexpr std::size_t length = 400;

  static Agent agent_of(const std::string& solution) {
    const Count zeros = std::ranges::count(solution, '0');
    return {{0, zeros}, double(zeros), {0}, solution};
  }
  const std::vector<std::vector<Label>>& alternatives() const override { return alternatives_; }

  IslandResult refine(const Offspring& offspring, const Stage&, bool, std::uint64_t key, int) override {
    std::string solution = offspring.parent == nullptr ? std::string(length, '0') : offspring.parent->solution;
    const std::size_t place = Random({key}).below(length);
    solution[place] = '1';
    return {agent_of(solution), agent_of(solution), std::to_string(place)};
  }
  IslandResult merge(std::span<const IslandResult> results, const Stage&, std::uint64_t, int) override {
    std::string solution =
        std::ranges::min(results, {}, [](const IslandResult& one) { return one.last.cost; }).last.solution;
    for (const IslandResult& result : results) solution[std::stoul(result.improvements)] = '1';
    return {agent_of(solution), agent_of(solution)};
  }

 private:
  std::vector<std::vector<Label>> alternatives_ = {{0, 1}};
};

Population searched(const Communicator& ranks, const IslandPlan& plan, Count dropped_generation = -1) {
  Ones problem;
  const Agent first = Ones::agent_of(std::string(Ones::length, '0'));
  Population population;
  for (Count tries = 0; population.generation < plan.generations; ++tries) {
    const bool is_dropped = tries == dropped_generation;
    CHECK(advance_generation(
              ranks, problem, plan, first, [&] { return is_dropped && ranks.is_root(); }, population) == !is_dropped);
    population = Population::unpacked(population.packed());
  }
  share_solutions(ranks, population.groups);
  return population;
}

}  // namespace

TEST_CASE("islands give one answer on any number of ranks, even if a generation is dropped", "[ranks]") {
  for (const Breeding breed : {breed_cuckoos, breed_masses}) {
    const IslandPlan plan{.breed = breed, .groups = 2, .islands_of_group = 7, .generations = 10};
    CHECK(searched(world(), plan, 3).packed() == searched({}, plan).packed());
  }
}

TEST_CASE("a rank gets the solutions of its own groups alone", "[ranks]") {
  Ones problem;
  Population population;
  const IslandPlan plan{.groups = world().size(), .islands_of_group = 4, .generations = 10};
  advance_generation(
      world(), problem, plan, Ones::agent_of(std::string(Ones::length, '0')), [] { return false; }, population);
  for (int group = 0; group < world().size(); ++group) {
    for (const Agent& agent : population.groups[group].agents) {
      CHECK(agent.is_valid());
      CHECK(agent.solution.empty() == (group != world().rank()));
    }
  }
}

TEST_CASE("merging keeps the gains of many islands in one generation") {
  const IslandPlan plan{.islands_of_group = 16, .generations = 10, .first_agents = 1};
  CHECK(Count(Ones::length) - searched({}, plan).best.merit[1] > 10 * plan.generations);
}

TEST_CASE("more groups never give a worse result") {
  Count least = Ones::length;
  for (const Count groups : {1, 2, 5}) {
    const Count zeros = searched({}, {.groups = groups, .islands_of_group = 4, .generations = 8}).best.merit[1];
    CHECK(zeros <= least);
    least = zeros;
  }
}

}  // namespace ruleveil::test
