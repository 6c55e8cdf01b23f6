#include "hiding/priced/refiner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ruleveil::priced {
namespace {

constexpr std::size_t most_dimensions = 64;
constexpr std::size_t debts_of_outlier = 40;   // one debt in so many may be too large to set the smoothing by
constexpr std::size_t targets_of_window = 32;  // a batch takes its secrets from one in so many, to either side

constexpr double least_smoothing = 0.5;  // of prices: they must see the next row
constexpr double plain_noise = 0.01;
constexpr double highest_edit_price = 0.1;
constexpr double least_move = 3;  // rows that any move may have

// Each batch draws these as powers of e, evenly between the two.
struct Exponents {
  double least, most;
  double draw(Random& random) const { return std::exp(least + (most - least) * random.uniform()); }
};
constexpr Exponents smoothing_factor = {-0.45, 1.05};
constexpr Exponents thrift_factor = {0, 7};
constexpr Exponents noise_level = {-5, 0};

// A move that lowered the cost on some island.
struct Improvement {
  double gain = 0;
  Plan changes;
};

double falling(double first, double last, double elapsed) { return first * std::pow(last / first, elapsed); }

Merit merit_of(const Score& score, Count edits) {
  return {score.broken_keeps, score.side_effects + std::llround(score.imbalance), edits, score.side_effects};
}

}  // namespace

Targets::Targets(const SearchSpace& space) {
  const Objective objective(space.ledger, space.settings, space.counts);
  const auto list = [&](SecretId secret, std::vector<Target>& targets) {
    if (const Count debt = objective.rows_owed(secret); debt > 0) targets.push_back({secret, debt});
  };
  for (SecretId secret = 0; secret < space.ledger.secrets.size(); ++secret) list(secret, all);
  for (const SecretId secret : space.ledger.roots) list(secret, roots);
  if (roots.empty()) roots = all;
  for (auto* targets : {&all, &roots}) std::ranges::stable_sort(*targets, std::greater(), &Target::debt);
  for (const Target& root : std::span(roots).first(std::min(roots.size(), most_dimensions)))
    dimensions.push_back(root.secret);
}

Refiner::Refiner(const SearchSpace& space, const Targets& targets, const SearchMemory& memory,
                 std::function<Urgency()> urgency)
    : settings_(space.settings),
      targets_(targets),
      urgency_(std::move(urgency)),
      state_(space, memory),
      candidates_(state_, random_),
      decoder_(state_, candidates_, random_, urgency_),
      moves_(state_, candidates_, decoder_, random_) {}

void Refiner::begin(const Plan& plan, const Stage& stage, std::uint64_t key) {
  const std::vector<Targets::Target>& roots = targets_.roots;
  const Count large_debt = roots.empty() ? 0 : roots[roots.size() / debts_of_outlier].debt;
  const double avoidable = double(stage.leader[merit_cost]) - state_.space.ledger.rules.settled;
  const bool may_save_rules = stage.leader == no_merit || avoidable > 0;
  smoothing_ = falling(std::max(1.0, settings_.first_smoothing * double(large_debt)), settings_.last_smoothing,
                       std::pow(stage.elapsed, may_save_rules ? settings_.lingering : settings_.hurrying));
  const auto edits = double(stage.leader[merit_edits]);
  edit_price_ = edits == 0 ? 0 : std::min(highest_edit_price, settings_.edit_price * std::max(1.0, avoidable) / edits);
  // In the end even one spare edit is too much.
  temperature_ =
      falling(settings_.first_temperature, std::min(settings_.last_temperature, edit_price_ / 4), stage.elapsed);
  random_ = Random({key});
  best_merit_ = stage.to_beat;
  best_mark_.reset();
  best_plan_.reset();
  improvements_.reset();
  decoder_.forget();
  state_.load(plan, smoothing_);
}

MoveParameters Refiner::plain_parameters() const {
  return {.smoothing = std::max(least_smoothing, smoothing_), .noise = plain_noise, .edit_price = edit_price_};
}

// Each batch sees the prices a little differently, and larger moves look further.
MoveParameters Refiner::parameters_for(Count rows) {
  const double smoothing =
      std::max(smoothing_, settings_.smoothing_of_move * double(rows)) * smoothing_factor.draw(random_);
  const double thrift = random_.chance(settings_.thrift_chance) ? thrift_factor.draw(random_) : 1;
  return {.smoothing = std::max(least_smoothing, smoothing),
          .noise = noise_level.draw(random_),
          .edit_price = thrift * edit_price_};
}

Count Refiner::log_uniform(double most) { return Count(std::pow(std::max(most, 1.0) + 1, random_.uniform())); }

// Hides whatever is exposed, and takes stock. False if that fails.
bool Refiner::settle(const MoveParameters& parameters) {
  if (!decoder_.decode(parameters)) return false;
  const Score score = state_.objective.score();
  if (!score.is_within_reach) return false;
  standing_ = {score.smooth + edit_price_ * double(state_.edits()), merit_of(score, state_.edits())};
  if (is_better(standing_.merit, best_merit_)) {
    best_merit_ = standing_.merit;
    best_mark_ = state_.mark();
    best_plan_.reset();
  }
  return true;
}

void Refiner::keep_or_undo(std::size_t mark, const Standing& before, bool is_settled) {
  const double gain = before.cost - standing_.cost;
  if (is_settled && gain >= temperature_ * std::log(1 - random_.uniform())) {
    if (improvements_ && gain > 0) put_plan(improvements_->put(gain), state_.changes_since(mark));
    return;
  }
  // The best by the true cost may be turned down by the smooth one.
  if (best_mark_ > mark) {
    state_.roll_back(*best_mark_);
    best_plan_ = state_.plan();
    best_mark_.reset();
  }
  state_.roll_back(mark);
  standing_ = before;
}

Refiner::Batch Refiner::draw_batch() {
  Batch batch{random_.chance(0.5) ? &targets_.roots : &targets_.all};
  batch.place = random_.below(batch.targets->size());
  const auto debt = double((*batch.targets)[batch.place].debt);
  batch.rows = log_uniform(
      std::max(least_move, std::min(settings_.move_of_debt * debt, settings_.move_of_smoothing * smoothing_)));
  batch.parameters = parameters_for(batch.rows);
  return batch;
}

void Refiner::small_move(const Batch& batch) {
  const std::vector<Targets::Target>& targets = *batch.targets;
  const std::size_t window = targets.size() / targets_of_window;
  const std::size_t first = batch.place - std::min(batch.place, window);
  const auto [secret, debt] =
      targets[first + random_.below(std::min(targets.size(), batch.place + window + 1) - first)];
  const Count rows = batch.rows - Count(random_.below((batch.rows + 1) / 2));
  MoveParameters parameters = batch.parameters;
  parameters.noise = noise_level.draw(random_);

  const Standing before = standing_;
  const std::size_t mark = state_.mark();
  double draw = random_.uniform();
  const auto is_drawn = [&](double chance) { return (draw -= chance) < 0; };
  if (is_drawn(settings_.repair_chance)) {
    moves_.repair(parameters);
  } else if (is_drawn(settings_.bargain_chance)) {
    moves_.take_bargains(rows, parameters);
  } else if (is_drawn(settings_.prune_chance)) {
    moves_.prune(rows, parameters);
  } else if (is_drawn(settings_.hand_over_chance)) {
    moves_.hand_over(secret, log_uniform(std::min(double(debt), 2 * settings_.move_of_smoothing * smoothing_)),
                     parameters);
  } else {
    moves_.undo_dearest(secret, rows, parameters);
  }
  if (state_.mark() != mark) keep_or_undo(mark, before, settle(parameters));
}

// A large change looks worse than it is until it has been tidied, so it is judged after some pruning.
void Refiner::large_move(const Plan* guide) {
  constexpr int most_prunings = 3;
  constexpr double pruned_share = 0.125;
  const Standing before = standing_;
  const std::size_t mark = state_.mark();
  const SecretId secret = targets_.roots[random_.below(targets_.roots.size())].secret;
  if (guide != nullptr && random_.chance(settings_.copy_chance)) {
    moves_.copy_edits(secret, *guide);
  } else {
    const std::vector<Item> victims = possible_victims(state_.space, secret);
    const std::size_t place = random_.below(victims.size() + 1);
    moves_.choose_again(secret, place == victims.size() ? no_item : victims[place]);
  }
  const bool is_settled = settle(parameters_for(1));
  auto improvements = std::exchange(improvements_, std::nullopt);
  for (int prunings = 0; is_settled && prunings < most_prunings && standing_.cost > before.cost; ++prunings) {
    const Standing unpruned = standing_;
    const std::size_t pruning_mark = state_.mark();
    const Count rows = log_uniform(pruned_share * double(state_.edits()));
    const MoveParameters parameters = parameters_for(rows);
    moves_.prune(rows, parameters);
    if (state_.mark() != pruning_mark) keep_or_undo(pruning_mark, unpruned, settle(parameters));
  }
  improvements_ = std::move(improvements);
  keep_or_undo(mark, before, is_settled);
}

void Refiner::anneal(const Stage& stage, const Plan* guide) {
  constexpr double fall_of_large_moves = 0.7;
  constexpr Count work_of_move = 200;  // beside what its parts charge
  // An island's work may be less than one large move, so only some islands make one.
  const double share_of_large = settings_.large_move_work * (1 - fall_of_large_moves * stage.elapsed);
  const bool makes_large_moves = random_.chance(share_of_large);
  do {
    if (makes_large_moves && 2 * state_.work() < stage.work) large_move(guide);
    const Batch batch = draw_batch();
    const Count batch_end =
        state_.work() + Count(settings_.work_of_pricing * double(state_.objective.work_of_pricing()));
    do {
      small_move(batch);
      state_.charge(work_of_move);
    } while (state_.work() < std::min(batch_end, stage.work));
  } while (state_.work() < stage.work && urgency_() == Urgency::none);
}

Agent Refiner::agent(bool has_labels) {
  Agent agent{standing_.merit, standing_.cost, {}, packed_plan(state_.plan())};
  for (const SecretId secret : targets_.dimensions) {
    if (has_labels) agent.labels.push_back(moves_.victim_of(secret));
  }
  return agent;
}

IslandResult Refiner::result(bool has_labels) {
  IslandResult result{agent(has_labels)};
  if (improvements_) result.improvements = improvements_->bytes();
  if (best_mark_) {
    state_.roll_back(*best_mark_);
    best_plan_ = state_.plan();
  }
  if (best_plan_) result.best = {.merit = best_merit_, .solution = packed_plan(*best_plan_)};
  return result;
}

std::optional<Plan> Refiner::decode_part(const std::vector<bool>& is_own, std::uint64_t key) {
  begin({}, {}, key);
  return decoder_.decode(plain_parameters(), &is_own) ? std::optional(state_.plan()) : std::nullopt;
}

Agent Refiner::join_parts(std::span<const Plan> parts, std::uint64_t key) {
  begin(parts.empty() ? Plan() : parts.front(), {}, key);
  for (const Plan& part : parts.subspan(std::min<std::size_t>(1, parts.size()))) moves_.add_useful_edits(part);
  return settle(plain_parameters()) ? agent(true) : Agent();
}

IslandResult Refiner::refine(const Offspring& offspring, const Stage& stage, bool for_merging, std::uint64_t key) {
  if (urgency_() == Urgency::stop) return {};
  begin(offspring.parent == nullptr ? Plan() : unpacked_plan(offspring.parent->solution), stage, key);
  for (const Choice& choice : offspring.choices)
    moves_.choose_again(targets_.dimensions[choice.dimension], choice.label);
  if (!settle(plain_parameters())) return {};
  if (for_merging) improvements_.emplace();
  const auto guide =
      offspring.guide == nullptr ? std::nullopt : std::optional(unpacked_plan(offspring.guide->solution));
  anneal(stage, guide ? &*guide : nullptr);
  return result(!for_merging);
}

IslandResult Refiner::merge(std::span<const IslandResult> results, const Stage& stage, std::uint64_t key) {
  const IslandResult& base =
      *std::ranges::min_element(results, {}, [](const IslandResult& one) { return one.last.cost; });
  if (!base.last.is_valid()) return {};
  std::vector<Improvement> improvements;
  double gain_left = 0;
  for (const IslandResult& other : results) {
    if (&other == &base) continue;
    for (ByteReader reader(other.improvements, "an island's improvements"); !reader.at_end();) {
      improvements.push_back({reader.get<double>(), get_plan(reader)});
      gain_left += improvements.back().gain;
    }
  }
  std::ranges::stable_sort(improvements, std::greater(), &Improvement::gain);
  begin(unpacked_plan(base.last.solution), stage, key);
  if (!settle(plain_parameters())) return {};
  const Count start = state_.work();
  for (const auto& [gain, changes] : improvements) {
    const double allowed = gain_left >= settings_.merge_gain ? settings_.long_merge : settings_.short_merge;
    if (double(state_.work() - start) >= allowed * double(stage.work) || urgency_() != Urgency::none) break;
    gain_left -= gain;
    const Standing before = standing_;
    const std::size_t mark = state_.mark();
    moves_.repeat(changes);
    if (state_.mark() != mark) keep_or_undo(mark, before, settle(plain_parameters()));
  }
  return result(true);
}

}  // namespace ruleveil::priced
