#include "hiding/priced/refiner.hpp"

#include <algorithm>
#include <cmath>

namespace ruleveil::priced {

namespace {

// Over a run, the blur falls from a share of the largest debt to a fraction of a row, and the temperature with it.
constexpr double first_blur_of_debt = 1.0 / 16;
constexpr double last_blur = 0.13;  // so sharp that the smooth cost is the true one
constexpr double lingering = 3;     // most is gained under a wide blur, so it falls slowly at first
constexpr double hurrying = 0.3;    // once only edits are left to save, which takes a sharp one
constexpr double first_temperature = 0.05;
constexpr double last_temperature = 0.015;

// The chances of the small moves. The rest of the time, the dearest edits are undone.
constexpr double chance_of_repair = 0.25;
constexpr double chance_of_bargains = 0.12;
constexpr double chance_of_pruning = 0.1;
constexpr double chance_of_handing_over = 0.15;

double falling(double first, double last, double elapsed) { return first * std::pow(last / first, elapsed); }

// In the first run, a tenth more edits must save a hundredth of the avoidable side effects. Later runs ask less.
double edit_price_after(const Merit& best, const Ledger& ledger, Count run) {
  constexpr double highest = 0.1;
  if (best[merit_edits] == 0) return 0;
  const auto avoidable = double(std::max<Count>(1, best[merit_side_effects] - ledger.rules.settled));
  return std::min(highest, 0.1 * avoidable / double(best[merit_edits])) / double(1 + run);
}

}  // namespace

Refiner::Refiner(const Terrain& terrain, const Errand& errand)
    : errand_(errand),
      sheet_(terrain),
      market_(sheet_, random_),
      decoder_(sheet_, market_, random_),
      moves_(sheet_, market_, decoder_, random_) {}

Count Refiner::log_uniform(double most) { return Count(std::pow(std::max(most, 1.0) + 1, random_.uniform())); }

// Each move sees the prices a little differently, and a larger move looks further.
Lens Refiner::lens_for(Count rows) {
  const double blur = std::max(blur_, 0.5 * double(rows)) * std::exp(1.5 * (random_.uniform() - 0.3));
  // Now and then a move is thrifty, to find plans that do as well with fewer edits.
  const double thrift = random_.chance(0.15) ? std::exp(7 * random_.uniform()) : 1;
  return {.blur = std::max(0.5, blur), .noise = std::exp(-5 * random_.uniform()), .edit_price = thrift * edit_price_};
}

// Hides whatever holds, and takes stock. False if that fails.
bool Refiner::settle(const Lens& lens) {
  if (!decoder_.decode(lens)) return false;
  const Score score = sheet_.tally.score(blur_);
  if (!score.exact) return false;
  standing_ = {score.smooth + edit_price_ * double(sheet_.edits()),
               {score.broken_keeps, score.side_effects, sheet_.edits()}};
  if (standing_.merit < best_merit_) {
    best_merit_ = standing_.merit;
    sheet_.save(best_plan_);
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

void Refiner::small_move(Lens& lens) {
  const std::size_t target = random_.below(errand_.targets.size());
  const auto debt = double(errand_.debts[target]);
  const Count rows = log_uniform(std::max(3.0, std::min(0.3 * debt, 30 * blur_)));
  const double draw = random_.uniform();
  lens = lens_for(rows);
  if (draw < chance_of_repair) {
    if (moves_.favour_a_rule(lens)) moves_.repair(lens);
  } else if (draw < chance_of_repair + chance_of_bargains) {
    moves_.take_bargains(rows, lens);
  } else if (draw < chance_of_repair + chance_of_bargains + chance_of_pruning) {
    moves_.prune(rows, lens);
  } else if (draw < chance_of_repair + chance_of_bargains + chance_of_pruning + chance_of_handing_over) {
    moves_.hand_over(errand_.targets[target], log_uniform(std::min(debt, 60 * blur_)), lens);
  } else {
    moves_.undo_dearest(errand_.targets[target], rows, lens);
  }
}

// A large change looks worse than it is until it has been tidied, so it is judged after some pruning.
void Refiner::large_move(const Plan* guide) {
  constexpr int most_prunings = 3;
  const Standing before = standing_;
  const std::size_t mark = sheet_.mark();
  const SecretId secret = errand_.targets[random_.below(errand_.targets.size())];
  if (guide != nullptr && random_.chance(0.4)) {
    moves_.copy_edits(secret, *guide);
  } else {
    const ItemSpan whole = whole_of(secret);
    const std::size_t place = random_.below(whole.size() + 1);
    moves_.choose_again(secret, place == whole.size() ? no_item : whole[place]);
  }
  if (settle(lens_for(1))) {
    for (int prunings = 0; prunings < most_prunings && standing_.cost > before.cost; ++prunings) {
      attempt([&](Lens& lens) {
        const Count rows = log_uniform(double(sheet_.edits()) / 8);
        lens = lens_for(rows);
        moves_.prune(rows, lens);
      });
    }
    if (accepts(before)) return;
  }
  sheet_.roll_back(mark);
  standing_ = before;
}

void Refiner::refine(const Season& season, const Plan* guide) {
  const double share_of_large = 0.25 * (1 - 0.7 * season.elapsed);
  Count work_of_large = 0;
  while (sheet_.work() < season.work) {
    sheet_.forget_journal();
    sheet_.tally.tidy();
    const Count work_before = sheet_.work();
    if (double(work_of_large) <= share_of_large * double(work_before) && random_.chance(0.1)) {
      large_move(guide);
      work_of_large += sheet_.work() - work_before;
    } else {
      attempt([&](Lens& lens) { small_move(lens); });
    }
  }
}

Agent Refiner::agent() {
  Agent agent{standing_.merit, standing_.cost, {}, sheet_.plan().packed()};
  for (const SecretId secret : errand_.targets) {
    const ItemSpan whole = whole_of(secret);
    const std::vector<Count> rows = rows_given_up(sheet_, whole);
    agent.labels.push_back(whole[std::ranges::max_element(rows) - rows.begin()]);
  }
  return agent;
}

Hatchling Refiner::raise(const Egg& egg, const Season& season, std::uint64_t key) {
  const double first_blur = std::max(1.0, first_blur_of_debt * double(std::ranges::max(errand_.debts)));
  const bool may_save_rules = season.to_beat[merit_side_effects] > sheet_.terrain.ledger.rules.settled;
  blur_ = falling(first_blur, last_blur, std::pow(season.elapsed, may_save_rules ? lingering : hurrying));
  edit_price_ = edit_price_after(std::min(errand_.first, season.to_beat), sheet_.terrain.ledger, season.run);
  // In the end even one spare edit is too much.
  temperature_ = falling(first_temperature, std::min(last_temperature, edit_price_ / 4), season.elapsed);
  random_ = Random({key});
  best_merit_ = season.to_beat;
  decoder_.forget();
  const Plan inherited = egg.parent == nullptr ? Plan{} : Plan::unpacked(egg.parent->solution);
  sheet_.load(egg.parent == nullptr ? nullptr : &inherited);
  for (const Choice& choice : egg.choices) moves_.choose_again(errand_.targets[choice.dimension], choice.label);
  if (!settle({.blur = std::max(0.5, blur_), .noise = 0.01, .edit_price = edit_price_})) return {};

  const Plan guide = egg.guide == nullptr ? Plan{} : Plan::unpacked(egg.guide->solution);
  refine(season, egg.guide == nullptr ? nullptr : &guide);
  Hatchling hatchling{agent()};
  if (best_merit_ < season.to_beat) {
    sheet_.restore(best_plan_);
    standing_.merit = best_merit_;
    hatchling.best = agent();
  }
  return hatchling;
}

}  // namespace ruleveil::priced
