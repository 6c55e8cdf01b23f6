#pragma once

#include "hiding/priced/search_control.hpp"
#include "parallel/threads.hpp"
#include "search/islands.hpp"

// Running the generations of any search for edits, within its budget and its time.
namespace ruleveil::priced {

struct PoolSearch {
  Breeding breed = breed_cuckoos;
  double effort = 1;
  double share = 1;          // of the time that is left
  bool has_guards = false;   // if so, the caller can try again without them
  double least_seconds = 0;  // with guards, it is not worth beginning with less time than this
};

class TimedIslands : public IslandProblem {
 public:
  explicit TimedIslands(const SearchControl& control) : control_(control) {}

  bool may_give_up = false;  // when time is up: there is a plan already, or a quicker way to one
  bool may_run_over = true;  // while generations look for a plan that the first decoding did not find

 protected:
  bool is_late() const { return may_give_up && control_.urgency() != Urgency::none; }
  Urgency urgency() const { return is_late() ? Urgency::stop : control_.urgency(); }

 private:
  const SearchControl& control_;
};

// Islands on which each thread has a refiner of its own, made when it is first needed.
template <class Refiner>
class RefinerIslands : public TimedIslands {
 public:
  using TimedIslands::TimedIslands;

  IslandResult refine(const Offspring& offspring, const Stage& stage, bool for_merging, std::uint64_t key,
                      int thread) override {
    return is_late() ? IslandResult() : refiner(thread).refine(offspring, stage, for_merging, key);
  }
  IslandResult merge(std::span<const IslandResult> results, const Stage& stage, std::uint64_t key,
                     int thread) override {
    return is_late() ? IslandResult() : refiner(thread).merge(results, stage, key);
  }
  Refiner& refiner(int thread) {
    if (!refiners_[thread]) refiners_[thread] = make_refiner([this] { return urgency(); });
    return *refiners_[thread];
  }

 private:
  virtual std::unique_ptr<Refiner> make_refiner(std::function<Urgency()> urgency) const = 0;

  std::vector<std::unique_ptr<Refiner>> refiners_ = std::vector<std::unique_ptr<Refiner>>(thread_count());
};

// The work follows from that of one decoding: many for a small problem, and fewer as each takes longer. More effort
// buys more groups of islands, side by side.
IslandPlan plan_islands(const SearchSettings& settings, Count decoding, PoolSearch search, std::uint64_t seed);

// Runs the generations that the population has not had yet. Collective.
void evolve(SearchControl& control, TimedIslands& islands, const IslandPlan& plan, const Agent& first,
            Population& population);

// Says where a search had to cut a corner.
void add_search_notes(bool has_sampled_rules, bool ran_over, MethodAccount& account);

}  // namespace ruleveil::priced
