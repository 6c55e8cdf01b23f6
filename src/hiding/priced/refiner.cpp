#include "hiding/priced/refiner.hpp"

#include <algorithm>
#include <cmath>

namespace ruleveil::priced {

Refiner::Refiner(const Terrain& terrain, const Errand& errand)
    : errand_(errand),
      sheet_(terrain),
      market_(sheet_, random_),
      decoder_(sheet_, market_, random_),
      moves_(sheet_, market_, decoder_, random_) {}

Count Refiner::log_uniform(double most) { return Count(std::pow(std::max(most, 1.0) + 1, random_.uniform())); }

Lens Refiner::lens_for(Count rows) {
  const double blur = std::max(blur_, 0.5 * double(rows));
  return {.blur = std::max(0.5, blur * std::exp(1.5 * (random_.uniform() - 0.3))),
          .noise = 1 * std::exp(-5 * random_.uniform())};
}

// Hides whatever holds, and takes stock. False if that fails.
bool Refiner::settle(const Lens& lens) {
  if (!decoder_.decode(lens)) return false;
  const Score score = sheet_.score(blur_);
  if (!score.exact) return false;
  standing_ = {score.smooth + market_.edit_price * double(sheet_.edits()),
               {score.broken_keeps, score.side_effects, sheet_.edits()}};
  if (standing_.merit < best_merit_) {
    best_merit_ = standing_.merit;
    best_plan_ = sheet_.plan();
  }
  return true;
}

bool Refiner::accepts(const Standing& before) {
  return standing_.cost <= before.cost - temperature_ * std::log(1 - random_.uniform());
}

void Refiner::attempt(const std::function<void(Lens&)>& disturb) {
  const Standing before = standing_;
  const std::size_t mark = sheet_.mark();
  Lens lens;
  disturb(lens);
  if (sheet_.mark() == mark || (settle(lens) && accepts(before))) return;
  sheet_.roll_back(mark);
  standing_ = before;
}

void Refiner::small_move() {
  const std::size_t target = random_.below(errand_.targets.size());
  const Count rows = log_uniform(std::max(3.0, std::min(0.3 * double(errand_.debts[target]), 30 * blur_)));
  double draw = random_.uniform();
  attempt([&](Lens& lens) {
    lens = lens_for(rows);
    if ((draw -= 0.25) < 0) {
      if (moves_.favour_a_rule(lens) > 0) moves_.repair(lens);
    } else if ((draw -= 0.12) < 0) {
      moves_.take_bargains(rows, lens);
    } else if ((draw -= 0.1) < 0) {
      moves_.prune(rows, lens);
    } else {
      moves_.undo_dearest(errand_.targets[target], rows, lens);
    }
  });
}

// A large change looks worse than it is until it has been tidied, so it is judged after some small moves.
void Refiner::large_move(const std::function<void()>& disturb) {
  const Standing before = standing_;
  const std::size_t mark = sheet_.mark();
  disturb();
  bool ok = false;
  if (settle(lens_for(1))) {
    for (int tidied = 0; tidied < 3 && standing_.cost > before.cost; ++tidied) {
      attempt([&](Lens& lens) {
        const Count rows = log_uniform(double(sheet_.edits()) / 8);
        moves_.prune(rows, lens = lens_for(rows));
      });
    }
    ok = accepts(before);
  }
  if (!ok) {
    sheet_.roll_back(mark);
    standing_ = before;
  }
}

void Refiner::change_victim() {
  const Ledger& ledger = sheet_.terrain.ledger;
  const SecretId secret = errand_.targets[random_.below(errand_.targets.size())];
  const ItemSpan whole = ledger[ledger.secrets[secret].whole];
  const std::size_t place = random_.below(whole.size() + 1);
  large_move([&] { moves_.choose_again(secret, place == whole.size() ? no_item : whole[place]); });
}

void Refiner::migrate(const Plan& guide) {
  const SecretId secret = errand_.targets[random_.below(errand_.targets.size())];
  large_move([&] { moves_.copy_edits(secret, guide); });
}

Agent Refiner::agent() {
  const Ledger& ledger = sheet_.terrain.ledger;
  Agent agent{standing_.merit, standing_.cost, {}, sheet_.plan().packed()};
  for (const SecretId secret : errand_.targets) {
    const ItemSpan whole = ledger[ledger.secrets[secret].whole];
    const std::vector<Count> rows = rows_given_up(sheet_, whole);
    agent.labels.push_back(whole[std::ranges::max_element(rows) - rows.begin()]);
  }
  return agent;
}

Hatchling Refiner::raise(const Egg& egg, const Season& season, std::uint64_t key) {
  const double first_blur = std::max(1.0, double(std::ranges::max(errand_.debts)) / 8);
  blur_ = first_blur * std::pow(0.3 / first_blur, season.elapsed);
  temperature_ = 0.05 * std::pow(0.3, season.elapsed);
  market_.edit_price = errand_.edit_price;
  random_ = Random({key});
  best_merit_ = season.to_beat;
  best_plan_.reset();
  decoder_.forget();
  const Plan inherited = egg.parent == nullptr ? Plan{} : Plan::unpacked(egg.parent->solution);
  sheet_.load(egg.parent == nullptr ? nullptr : &inherited);
  for (const Choice& choice : egg.choices) moves_.choose_again(errand_.targets[choice.dimension], choice.label);
  if (!settle({.blur = blur_, .noise = 0.01})) return {};

  const Plan guide = egg.guide == nullptr ? Plan{} : Plan::unpacked(egg.guide->solution);
  Count large_work = 0;
  const double large_share = 0.25 * (1 - 0.7 * season.elapsed);
  while (sheet_.work < season.work) {
    sheet_.forget_journal();
    const Count work_before = sheet_.work;
    if (double(large_work) > large_share * double(sheet_.work) || !random_.chance(0.1)) {
      small_move();
      continue;
    }
    egg.guide != nullptr&& random_.chance(0.4) ? migrate(guide) : change_victim();
    large_work += sheet_.work - work_before;
  }
  Hatchling hatchling{agent()};
  if (best_plan_) {
    sheet_.load(&*best_plan_);
    standing_.merit = best_merit_;
    hatchling.best = agent();
  }
  return hatchling;
}

}  // namespace ruleveil::priced
