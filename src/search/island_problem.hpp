#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <string>

#include "ruleveil/itemset.hpp"

// What a search on islands asks of a problem. The population makes the coarse choices, one label a dimension; the
// problem turns them into a solution and refines it.
namespace ruleveil {

using Label = std::uint32_t;
inline constexpr Label any_label = std::numeric_limits<Label>::max();  // leaves the choice to the problem

// The true cost: three figures that are compared in turn, and one that is only carried along.
using Merit = std::array<Count, 4>;
inline constexpr Merit no_merit = {std::numeric_limits<Count>::max()};

inline bool is_better(const Merit& first, const Merit& second) {
  return std::lexicographical_compare(first.begin(), first.end() - 1, second.begin(), second.end() - 1);
}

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

// How to make one agent of the next generation.
struct Offspring {
  const Agent* parent = nullptr;  // none to start from nothing
  std::vector<Choice> choices;    // made anew
  const Agent* guide = nullptr;   // to migrate towards
};

// Where a search stands.
struct Stage {
  double elapsed = 0;        // from 0 to 1; the cost grows sharper with it
  Count work = 0;            // for each island
  Merit leader = no_merit;   // the best of the group's agents
  Merit to_beat = no_merit;  // the best known so far; it says only what is worth returning
};

struct IslandResult {
  Agent last;
  Agent best;                // the best that it passed through, if that beats Stage::to_beat
  std::string improvements;  // of the parent, in a form that `merge` can repeat on another island's result
};

// Several threads call it at once. A result depends on the arguments, but never on the thread.
class IslandProblem {
 public:
  virtual ~IslandProblem() = default;
  // The labels that each dimension may take. Dimensions that share a label gain from choosing it together.
  virtual const std::vector<std::vector<Label>>& alternatives() const = 0;
  // `for_merging` says that other islands refine the same agent, so that improvements are wanted and labels are not.
  virtual IslandResult refine(const Offspring& offspring, const Stage& stage, bool for_merging, std::uint64_t key,
                              int thread) = 0;
  // One agent with as many of the islands' improvements as go together. Only the first of the results with the least
  // cost is sure to have its solution.
  virtual IslandResult merge(std::span<const IslandResult> results, const Stage& stage, std::uint64_t key,
                             int thread) = 0;
};

}  // namespace ruleveil
