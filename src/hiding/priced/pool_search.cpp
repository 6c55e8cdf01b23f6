#include "hiding/priced/pool_search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hiding/priced/refiner.hpp"
#include "hiding/priced/saved_search.hpp"
#include "hiding/tuning.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::priced {
namespace {

// Hiding as a problem for a population: a dimension is a secret, and a label the item that it gives up.
class HidingHabitat : public Habitat {
 public:
  explicit HidingHabitat(const Terrain& terrain) : terrain_(terrain), refiners_(thread_count()) {
    const Ledger& ledger = terrain.ledger;
    for (SecretId secret = 0; secret < ledger.secrets.size(); ++secret) {
      const auto [whole, antecedent] = ledger.secrets[secret];
      const Count slack = ledger.lowered.slack({terrain.counts[whole], terrain.counts[antecedent]});
      if (slack < 0) continue;
      errand.targets.push_back(secret);
      errand.debts.push_back(slack + 1);
      Itemset& labels = alternatives_.emplace_back(ledger[whole].begin(), ledger[whole].end());
      std::erase_if(labels, [&](Item item) { return !terrain.policy.may_edit(item); });
      if (labels.empty()) labels.push_back(any_label);
    }
  }

  const std::vector<std::vector<Label>>& alternatives() const override { return alternatives_; }
  Hatchling raise(const Egg& egg, const Season& season, std::uint64_t key, int thread) override {
    return refiner(thread).raise(egg, season, key);
  }
  Refiner& refiner(int thread) {
    if (!refiners_[thread]) refiners_[thread] = std::make_unique<Refiner>(terrain_, errand);
    return *refiners_[thread];
  }

  Errand errand;

 private:
  const Terrain& terrain_;
  std::vector<std::vector<Label>> alternatives_;
  std::vector<std::unique_ptr<Refiner>> refiners_;
};

// A run's work is counted in decodings: many for a small problem, and fewer as each takes longer. A unit of work takes
// about a nanosecond.
Count decodings_of_run(Count work_of_decoding, Count debts) {
  constexpr double usual_work = 6e9;
  constexpr double wanted_decodings = 150;
  constexpr Count most_decodings = 5000;
  const double usual = usual_work / double(work_of_decoding);
  const double decodings = std::clamp(wanted_decodings, usual, 15 * usual);
  return std::max<Count>(1, std::min({Count(decodings), 1000 + 10 * debts, most_decodings}));
}

// Each egg of the first generation gets at least one and a half decodings.
Count widest_brood_for(Count decodings) {
  constexpr Count most_pairs = 12;
  return 2 * std::clamp<Count>(decodings / generations_of_run / 3, 1, most_pairs);
}

}  // namespace

Obstacle find_obstacle(const Terrain& terrain) {
  Random random({0});
  Worksheet sheet(terrain);
  Market market(sheet, random);
  Decoder decoder(sheet, market, random);
  Obstacle obstacle{.cramped = decoder.decode({})};
  if (const auto secret = decoder.stuck_on()) obstacle.stuck.push_back(terrain.ledger.secrets[*secret]);
  const Ledger& ledger = terrain.ledger;
  for (Count guard = ledger.itemsets.bearers_end; guard < ledger.itemsets.guards_end; ++guard) {
    obstacle.cramped |= sheet.tally.counts()[guard] + 1 >= ledger.lowered.least_count();
  }
  return obstacle;
}

SearchSeries::SearchSeries(Runtime& runtime, const HidingProblem& problem, Breeding breed)
    : runtime_(runtime), request_(problem.request), breed_(breed) {
  const auto saved = request_.checkpoint == nullptr ? std::nullopt : request_.checkpoint->load();
  if (!saved) return;
  ByteReader reader(*saved, "the checkpoint");
  while (!reader.at_end()) searches_.push_back(Population::unpacked(reader.get<std::string>()));
}

void SearchSeries::offer_checkpoint() {
  if (request_.checkpoint == nullptr) return;
  request_.checkpoint->offer([&] {
    ByteWriter writer;
    for (const Population& population : searches_) writer.put(population.packed());
    return writer.bytes();
  });
}

bool SearchSeries::out_of_time() const {
  if (!request_.time_limit_seconds) return false;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started_;
  return runtime_.ranks.any(elapsed.count() >= *request_.time_limit_seconds);
}

Population SearchSeries::search(const Terrain& terrain, double effort) {
  if (next_ == searches_.size()) searches_.emplace_back();
  Population& population = searches_[next_++];
  HidingHabitat habitat(terrain);
  if (habitat.errand.targets.empty()) {
    const Score score = Tally(terrain.ledger, terrain.counts).score(1);
    const Merit merit = {score.broken_keeps, score.side_effects};
    return {.best = {merit, 0, {}, Plan{.counts = terrain.counts}.packed()}, .history = {{0, merit}}};
  }
  check_saved_search(population, terrain, habitat.alternatives(), breed_);
  const Agent first = habitat.raise({}, {.to_beat = {}}, request_.seed, 0).last;
  const Count decoding = habitat.refiner(0).work_done();
  habitat.errand.first = first.merit;
  const Count debts = std::reduce(habitat.errand.debts.begin(), habitat.errand.debts.end());
  const Count decodings = tuned_count(request_, "work", decodings_of_run(decoding, debts), 1, 1'000'000);
  const SearchPlan plan{.breed = breed_,
                        .generations = Count(std::ceil(std::min(effort, 1e9) * generations_of_run)),
                        .work_of_generation = decodings * decoding / generations_of_run,
                        .widest_brood = tuned_count(request_, "population", widest_brood_for(decodings), 1, 4096),
                        .seed = request_.seed};
  // A search that finds nothing in its first generations will find nothing later.
  const auto hopeless = [&] { return !population.best.is_valid() && population.generation >= 2; };
  if (hopeless()) return population;
  evolve(runtime_, habitat, plan, population, [&] {
    offer_checkpoint();
    return !hopeless() && !(population.best.is_valid() && out_of_time());
  });
  return population;
}

}  // namespace ruleveil::priced
