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

const Agent all_zeros = Ones::agent_of(std::string(Ones::length, '0'));

Population searched(const Communicator& ranks, const IslandPlan& plan, Count between_meetings = 1,
                    Count dropped_try = -1) {
  Ones problem;
  const IslandSearch search(ranks, problem, plan, all_zeros);
  Population population;
  for (Count tries = 0; population.generation < plan.generations; ++tries) {
    const bool is_dropped = tries == dropped_try;
    CHECK(search.advance(
              between_meetings, [&] { return is_dropped && ranks.is_root(); }, population) == !is_dropped);
    population = Population::unpacked(population.packed());
  }
  share_groups(ranks, population.groups);
  return population;
}

}  // namespace

TEST_CASE("islands give one answer on any ranks, however often they meet, and if generations are dropped", "[ranks]") {
  for (const Breeding breed : {breed_cuckoos, breed_masses}) {
    // On three ranks that is one team, three teams, and a rank without islands.
    for (const auto& [groups, islands] : {std::pair{2, 7}, {6, 5}, {1, 2}}) {
      const IslandPlan plan{.breed = breed, .groups = groups, .islands_of_group = islands, .generations = 10};
      const std::string expected = searched({}, plan).packed();
      for (const Count between_meetings : {1, 3, 100}) {
        CHECK(searched(world(), plan, between_meetings, 1).packed() == expected);
      }
    }
  }
}

TEST_CASE("the history has each generation that improved on the best, and ends with the best") {
  const Population population = searched({}, {.groups = 3, .islands_of_group = 4, .generations = 10}, 100);
  const auto is_no_progress = [](const Milestone& first, const Milestone& next) {
    return next.generation <= first.generation || !is_better(next.merit, first.merit);
  };
  REQUIRE(population.history.size() == 10);
  CHECK(std::ranges::adjacent_find(population.history, is_no_progress) == population.history.end());
  CHECK(population.history.back().merit == population.best.merit);
}

TEST_CASE("a rank gets its own groups alone", "[ranks]") {
  Ones problem;
  Population population;
  const IslandSearch search(world(), problem, {.groups = world().size(), .islands_of_group = 4}, all_zeros);
  search.advance(
      1, [] { return false; }, population);
  for (int group = 0; group < world().size(); ++group) {
    const std::vector<Agent>& agents = population.groups[group].agents;
    CHECK(agents.size() == (group == world().rank() ? 4 : 0));
    for (const Agent& agent : agents) {
      CHECK(agent.is_valid());
      CHECK(agent.solution.size() == Ones::length);
    }
  }
}

TEST_CASE("teams meet when a rank has done the set work, and a single team after each generation", "[ranks]") {
  Ones problem;
  const auto generations = [&](Count groups, Count work) {
    const IslandPlan plan{.groups = groups, .islands_of_group = 4, .work_of_island = 10, .work_between_meetings = work};
    return IslandSearch(world(), problem, plan, all_zeros).generations_between_meetings();
  };
  CHECK(generations(world().size(), 200) == (world().size() > 1 ? 5 : 1));
  CHECK(generations(world().size(), 0) == 1);
  CHECK(generations(1, 200) == 1);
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
