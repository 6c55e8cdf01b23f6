#pragma once

#include <chrono>

#include "hiding/priced/variants.hpp"
#include "search/population.hpp"

namespace ruleveil::priced {

// Why a search finds no plan.
struct Obstacle {
  std::vector<TrackedRule> stuck;  // secrets that no edit is left for
  bool cramped = false;            // a guard or the ledger's reach was in the way
};

Obstacle find_obstacle(const Terrain& terrain);

// The searches of one run of a method, in order. It keeps their time limit, and saves and restores them all, since
// everything between them can be worked out again.
class SearchSeries {
 public:
  SearchSeries(Runtime& runtime, const HidingProblem& problem, Breeding breed);

  // Searches for the best plan of edits. The best agent is not valid if there is none. Collective.
  Population search(const Terrain& terrain, double effort);
  // Gives a checkpoint its chance during long work between searches. Collective.
  void offer_checkpoint();

 private:
  bool out_of_time() const;

  Runtime& runtime_;
  const HidingRequest& request_;
  Breeding breed_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::vector<Population> searches_;
  std::size_t next_ = 0;
};

}  // namespace ruleveil::priced
