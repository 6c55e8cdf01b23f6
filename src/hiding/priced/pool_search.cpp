#include "hiding/priced/pool_search.hpp"

#include <algorithm>
#include <cmath>

#include "hiding/priced/refiner.hpp"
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

// The work of a run follows from that of one decoding: small problems finish early, and large ones get longer.
Count work_of_run(Count decoding) {
  const double usual = 8e9;
  const auto one = double(decoding);
  return Count(std::min(20000 * one, std::clamp(150 * one, usual, 12 * usual)));
}

// An edit is priced so that it takes a fair gain in side effects to justify many more edits.
double edit_price_after(const Merit& first, const Ledger& ledger) {
  const auto avoidable = double(std::max<Count>(1, first[1] - ledger.certain_losses));
  return std::min(0.02, 0.1 * avoidable / double(std::max<Count>(1, first[2])));
}

}  // namespace

Obstacle find_obstacle(const Terrain& terrain) {
  Random random({0});
  Worksheet sheet(terrain);
  Market market(sheet, random);
  Decoder decoder(sheet, market, random);
  Obstacle obstacle{.cramped = decoder.decode({})};
  if (const auto secret = decoder.stuck_on()) obstacle.stuck.push_back(terrain.ledger.secrets[*secret]);
  for (Entry guard = terrain.ledger.itemsets.bearers_end; guard < terrain.ledger.itemsets.guards_end; ++guard) {
    obstacle.cramped |= sheet.tally.room_to_raise({&guard, 1}) <= 0;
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
    return {.best = {{score.broken_keeps, score.side_effects}, 0, {}, Plan{.counts = terrain.counts}.packed()}};
  }
  const Agent first = habitat.raise({}, {}, request_.seed, 0).last;
  const Count decoding = habitat.refiner(0).work_done();
  if (first.is_valid()) habitat.errand.edit_price = edit_price_after(first.merit, terrain.ledger);
  const Count work = work_of_run(decoding) / generations_of_run;
  const Count affordable = std::clamp<Count>(Count(double(work) / double(decoding) / 1.5), 2, Count(24)) / 2 * 2;
  const SearchPlan plan{.breed = breed_,
                        .generations = Count(std::ceil(std::min(effort, 1e9) * generations_of_run)),
                        .work_of_generation = work,
                        .widest_brood = tuned_count(request_, "population", affordable, 1, 4096),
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
