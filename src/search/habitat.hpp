#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>

#include "ruleveil/itemset.hpp"

// What a population search asks of a problem. The population makes the coarse choices, one label a dimension; the
// problem turns them into a solution and refines it.
namespace ruleveil {

using Label = std::uint32_t;
inline constexpr Label any_label = std::numeric_limits<Label>::max();  // leaves the choice to the problem

// The true cost, compared lexicographically.
using Merit = std::array<Count, 4>;
inline constexpr Merit no_merit = {std::numeric_limits<Count>::max()};

struct Agent {
  Merit merit = no_merit;
  double cost = std::numeric_limits<double>::infinity();  // smoothed; comparable within one generation
  std::vector<Label> labels;                              // the choices that the solution embodies
  std::string solution;

  bool is_valid() const { return merit != no_merit; }
};

struct Choice {
  std::size_t dimension = 0;
  Label label = any_label;
};

// How to raise one agent.
struct Egg {
  const Agent* parent = nullptr;  // none to start from nothing
  std::vector<Choice> choices;    // made anew
  const Agent* guide = nullptr;   // to migrate towards
};

struct Season {
  double elapsed = 0;  // from 0 to 1 over a run; the cost grows sharper with it
  Count work = 0;      // for each egg
  Merit to_beat = no_merit;
  Count run = 0;  // counted from 0
};

struct Hatchling {
  Agent last;
  Agent best;  // the best that it passed through, if that beats Season::to_beat
};

class Habitat {
 public:
  virtual ~Habitat() = default;
  // The labels that each dimension may take. Dimensions that share a label gain from choosing it together.
  virtual const std::vector<std::vector<Label>>& alternatives() const = 0;
  // Called by several threads at once. The result depends on the egg, the season and the key, never on the thread.
  virtual Hatchling raise(const Egg& egg, const Season& season, std::uint64_t key, int thread) = 0;
};

}  // namespace ruleveil
