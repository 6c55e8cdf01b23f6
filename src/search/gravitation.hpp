#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ruleveil/itemset.hpp"

// Gravitational search (Rashedi, Nezamabadi-pour and Saryazdi, 2009 and 2010), a step at a time. The caller evaluates
// the agents and keeps the best. Costs are minimised: negate a fitness to maximise it. Nothing here is collective, and
// equal arguments give equal moves, so every rank can hold the same swarm.
namespace ruleveil {

// One row an agent. A binary swarm's coordinates are 0 or 1.
struct Swarm {
  std::vector<std::vector<double>> positions;
  std::vector<std::vector<double>> velocities;
};

struct Box {
  double low = 0;
  double high = 1;
};

// What acts on the agents in one step.
struct Pull {
  double gravity = 0;     // G
  Count attractors = 1;   // Kbest: only this many of the heaviest agents attract
  std::uint64_t key = 0;  // names the step's random numbers, such as a hash of the seed and the iteration
};

Swarm resting_swarm(std::vector<std::vector<double>> positions);

// The published schedules, for `elapsed` = iteration / iterations.
double decayed_gravity(double initial, double decay, double elapsed);
Count attractor_count(Count agents, double elapsed);

// They sum to 1. The dearest agent weighs nothing, unless all cost the same.
std::vector<double> masses_of(std::span<const double> costs);

// Moves all agents from their old positions. A coordinate that leaves the box is drawn again.
void move_in_box(Swarm& swarm, std::span<const double> costs, const Pull& pull, Box box);

// The binary form: each bit flips with probability |tanh velocity|.
void move_bits(Swarm& swarm, std::span<const double> costs, const Pull& pull);

enum class Space { real, binary };

// The core of both moves: the acceleration of one agent. `draw` gives each term's random factor.
std::vector<double> acceleration_of(const Swarm& swarm, Count agent, std::span<const double> masses, const Pull& pull,
                                    Space space, const std::function<double()>& draw);

}  // namespace ruleveil
