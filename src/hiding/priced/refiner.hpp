#pragma once

#include "hiding/priced/moves.hpp"
#include "search/habitat.hpp"

namespace ruleveil::priced {

// What all the refiners of one search share.
struct Errand {
  std::vector<SecretId> targets;  // the secrets that hold at first: the dimensions of the search
  std::vector<Count> debts;       // by target
  Merit first = no_merit;         // of a plain decoding
};

// One thread's part of the search: it decodes an egg and improves it by annealing on the smooth cost.
class Refiner {
 public:
  Refiner(const Terrain& terrain, const Errand& errand);

  Hatchling raise(const Egg& egg, const Season& season, std::uint64_t key);
  Count work_done() const { return sheet_.work(); }

 private:
  struct Standing {
    double cost = 0;
    Merit merit = no_merit;
  };
  bool settle(const Lens& lens);
  void attempt(const std::function<void(Lens&)>& disturb);
  void small_move(Lens& lens);
  void large_move(const Plan* guide);
  void refine(const Season& season, const Plan* guide);

  ItemSpan whole_of(SecretId secret) const { return sheet_.terrain.ledger.whole_of(secret); }
  Lens lens_for(Count rows);
  Count log_uniform(double most);
  bool accepts(const Standing& before);
  Agent agent();

  const Errand& errand_;
  Random random_{0};
  Worksheet sheet_;
  Market market_;
  Decoder decoder_;
  Moves moves_;

  double blur_ = 1;
  double temperature_ = 0;
  double edit_price_ = 0;
  Standing standing_;
  Merit best_merit_ = no_merit;
  Worksheet::Snapshot best_plan_;
};

}  // namespace ruleveil::priced
