#pragma once

#include "hiding/priced/moves.hpp"
#include "search/island_problem.hpp"

namespace ruleveil::priced {

// What the places of a Merit hold. The cost is the side effects and the ledger's imbalance.
enum MeritPlace { merit_broken_keeps, merit_cost, merit_edits, merit_side_effects };

// The secrets that are exposed when a search begins.
struct Targets {
  explicit Targets(const SearchSpace& space);

  struct Target {
    SecretId secret = 0;
    Count debt = 0;
  };
  std::vector<Target> all;           // the largest debt first
  std::vector<Target> roots;         // likewise
  std::vector<SecretId> dimensions;  // the first roots, whose victims the population chooses
};

// One thread's part of the search: it decodes plans, improves them by annealing on the smooth cost, and merges them.
class Refiner {
 public:
  Refiner(const SearchSpace& space, const Targets& targets, const SearchMemory& memory,
          std::function<Urgency()> urgency);

  // A plain decoding of the marked secrets alone, or nothing if it fails.
  std::optional<Plan> decode_part(const std::vector<bool>& is_own, std::uint64_t key);
  // An agent with those edits of the parts that hide something, and what it takes besides.
  Agent join_parts(std::span<const Plan> parts, std::uint64_t key);

  // These two are those of IslandProblem.
  IslandResult refine(const Offspring& offspring, const Stage& stage, bool for_merging, std::uint64_t key);
  IslandResult merge(std::span<const IslandResult> results, const Stage& stage, std::uint64_t key);

  Count work_done() const { return state_.work(); }
  std::optional<SecretId> stuck_on() const { return decoder_.stuck_on(); }
  const std::vector<Count>& counts() const { return state_.objective.counts(); }

 private:
  struct Standing {
    double cost = 0;
    Merit merit = no_merit;
  };
  // Moves of about one size, for secrets of about one debt, which can share their prices.
  struct Batch {
    const std::vector<Targets::Target>* targets = nullptr;
    std::size_t place = 0;
    Count rows = 1;
    MoveParameters parameters;
  };
  void begin(const Plan& plan, const Stage& stage, std::uint64_t key);
  MoveParameters plain_parameters() const;
  MoveParameters parameters_for(Count rows);
  Count log_uniform(double most);

  bool settle(const MoveParameters& parameters);
  void keep_or_undo(std::size_t mark, const Standing& before, bool is_settled);
  Batch draw_batch();
  void small_move(const Batch& batch);
  void large_move(const Plan* guide);
  void anneal(const Stage& stage, const Plan* guide);
  Agent agent(bool has_labels);
  IslandResult result(bool has_labels);

  const SearchSettings& settings_;
  const Targets& targets_;
  std::function<Urgency()> urgency_;
  Random random_{0};
  PlanState state_;
  CandidateEdits candidates_;
  Decoder decoder_;
  Moves moves_;

  double smoothing_ = 1;
  double temperature_ = 0;
  double edit_price_ = 0;
  Standing standing_;
  Merit best_merit_ = no_merit;
  // The best plan, if one beat the stage's: as a mark in the journal or, once that is undone, as a copy.
  std::optional<std::size_t> best_mark_;
  std::optional<Plan> best_plan_;
  std::optional<ByteWriter> improvements_;
};

}  // namespace ruleveil::priced
