#pragma once

#include <functional>

#include "core/random.hpp"
#include "parallel/runtime.hpp"
#include "search/gravitation.hpp"
#include "search/habitat.hpp"

namespace ruleveil {

struct Milestone {
  Count generation = 0;
  Merit merit = no_merit;
};

// All that a search carries from one generation to the next. It is the same on every rank.
struct Population {
  Count generation = 0;
  std::vector<Agent> agents;
  Swarm swarm;  // of a gravitational search
  Agent best;
  std::vector<Milestone> history;  // each improvement of the best

  std::string packed() const;
  static Population unpacked(std::string_view bytes);
};

// The situation in which eggs are laid.
struct Brood {
  const std::vector<std::vector<Label>>& alternatives;
  Count size = 0;
  double elapsed = 0;  // 0 when a run begins, with no agents
  Random random;
};

// Lays the eggs of a generation, given the agents that the last one hatched, in the order of its eggs.
using Breeding = std::vector<Egg> (*)(Population& population, Brood& brood);

std::vector<Egg> breed_cuckoos(Population& population, Brood& brood);
std::vector<Egg> breed_masses(Population& population, Brood& brood);

inline constexpr Count generations_of_run = 32;

// A search is a sequence of runs, each from a wide brood and a smooth cost to a narrow brood and a sharp cost. A
// longer search begins with a shorter one, so it never ends worse.
struct SearchPlan {
  Breeding breed = breed_cuckoos;
  Count generations = generations_of_run;
  Count work_of_generation = 0;
  Count widest_brood = 0;
  std::uint64_t seed = 1;
};

// Goes on from `population` until the plan is done, or `proceed`, asked after each generation, says no. Eggs are
// dealt to ranks and threads. Collective.
void evolve(Runtime& runtime, Habitat& habitat, const SearchPlan& plan, Population& population,
            const std::function<bool()>& proceed);

}  // namespace ruleveil
