#include "hiding/swaps/swap_refiner.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace ruleveil::swaps {
namespace {

constexpr std::size_t most_dimensions = 64;
constexpr Count steps_of_island = 2;  // at least, about
constexpr double last_smoothing = 0.3;
constexpr double first_price_of_burden = 1e-3;
constexpr double cost_of_guard = 0.5;
// Both outweigh any side effects, and a rule to keep outweighs the totals.
constexpr double cost_of_last_resort = 1e3;
constexpr Count merit_of_broken_keep = Count{1} << 28;

}  // namespace

Dimensions::Dimensions(const SwapSpace& space) {
  std::map<std::uint32_t, double> debts;
  const auto add = [&](GoalId goal, double debt) {
    if (debt > 0) debts[secret_of(space, goal)] += debt;
    largest_debt = std::max(largest_debt, debt);
  };
  for (GoalId tie = 0; tie < space.ties.size(); ++tie)
    add(tie, std::abs(space.ties[tie].miss(0)) * space.ties[tie].error);
  for (const GoalId root : space.ledger.roots) {
    const priced::TrackedSecret& secret = space.ledger.secrets[root];
    add(root, double(secret.demand.slack({space.counts[secret.rule.whole], space.counts[secret.rule.antecedent]}) + 1));
  }
  for (const auto& debt : debts) secrets.push_back(debt.first);
  std::ranges::stable_sort(secrets, std::greater(), [&](std::uint32_t secret) { return debts[secret]; });
  if (secrets.size() > most_dimensions) secrets.resize(most_dimensions);
  for (const std::uint32_t secret : secrets) {
    Itemset items = space.problem.secrets[secret].named.whole();
    std::erase_if(items, [&](Item item) { return !space.policy.may_edit(item); });
    alternatives.push_back(items.empty() ? std::vector{any_label} : items);
  }
}

std::vector<Swap> swaps_of(const Agent& agent) {
  return agent.is_valid() ? ByteReader(agent.solution, "the checkpoint").get<std::vector<Swap>>() : std::vector<Swap>();
}

SwapRefiner::SwapRefiner(const SwapSpace& space, const Dimensions& dimensions, std::function<priced::Urgency()> urgency)
    : space_(space),
      dimensions_(dimensions),
      urgency_(std::move(urgency)),
      state_(space),
      decoder_(space, state_, random_, urgency_) {}

void SwapRefiner::begin(const std::vector<Swap>& swaps, const Stage& stage, std::uint64_t key) {
  const priced::SearchSettings& settings = space_.settings;
  const double first_smoothing = std::max(1.0, settings.first_smoothing * dimensions_.largest_debt);
  terms_ = {std::lerp(first_smoothing, last_smoothing, stage.elapsed * (2 - stage.elapsed)), first_price_of_burden};
  if (stage.leader != no_merit) {
    const double avoidable = std::max(0.0, double(stage.leader[merit_cost]) - space_.ledger.rules.settled);
    terms_.price_of_burden = settings.edit_price * (1 + avoidable) / double(1 + stage.leader[merit_burden]);
  }
  terms_.spare_work = stage.work > 0 ? stage.work / steps_of_island / steps_of_island : settings.usual_work;
  random_ = Random({key});
  state_.restart(swaps, terms_.smoothing);
}

void SwapRefiner::decode_afresh(std::uint64_t key) {
  begin({}, {}, key);
  terms_.goes_on_if_stuck = true;
  decoder_.decode(terms_);
}

double SwapRefiner::cost() {
  double sum = state_.objective().score().smooth + cost_of_guard * double(state_.guards_passed());
  for (const Swap& swap : state_.swaps()) {
    sum += terms_.price_of_burden * double(burden_of(space_, swap));
    if (is_last_resort(space_, swap)) sum += cost_of_last_resort;
  }
  state_.add_work(2 * std::ssize(state_.swaps()));
  return sum;
}

Agent SwapRefiner::agent() {
  const priced::Score score = state_.objective().score();
  const double further_cost = score.imbalance + cost_of_guard * double(std::max<Count>(0, state_.guards_passed()));
  Agent agent{{merit_of_broken_keep * score.broken_keeps, score.side_effects + std::llround(further_cost)}, cost()};
  std::map<std::pair<std::uint32_t, Item>, Count> moves;
  for (const Swap& swap : state_.swaps()) {
    agent.merit[merit_broken_keeps] += Count(is_last_resort(space_, swap));
    agent.merit[merit_burden] += burden_of(space_, swap);
    agent.merit[merit_edits] +=
        (Count(swap.given != no_item) + Count(swap.taken != no_item)) * (swap.partner == no_row ? 1 : 2);
    for (const Item item : {swap.given, swap.taken}) ++moves[{secret_of(space_, swap.goal), item}];
  }
  for (std::size_t dimension = 0; dimension < dimensions_.secrets.size(); ++dimension) {
    agent.labels.push_back(std::ranges::max(dimensions_.alternatives[dimension], {}, [&](Label item) {
      return moves[{dimensions_.secrets[dimension], item}];
    }));
  }
  agent.solution = ByteWriter().put(state_.swaps()).bytes();
  return agent;
}

bool SwapRefiner::make_choices(const std::vector<Choice>& choices) {
  SwapDecoder::Terms terms = terms_;
  terms.favourites.assign(space_.problem.secrets.size(), no_item);
  std::vector<bool> is_chosen(terms.favourites.size());
  for (const auto& [dimension, label] : choices) {
    terms.favourites[dimensions_.secrets[dimension]] = label;
    is_chosen[dimensions_.secrets[dimension]] = true;
  }
  for (std::size_t place = state_.swaps().size(); place-- > 0;) {
    if (!is_chosen[secret_of(space_, state_.swaps()[place].goal)]) continue;
    if (state_.has_ties()) terms.undone.push_back(state_.swaps()[place]);
    state_.undo(place);
  }
  return decoder_.decode(std::move(terms));
}

// Undoes those of a sample of swaps whose going would save most, and no more than so much work can make again.
std::vector<Swap> SwapRefiner::undo_some(Count work) {
  constexpr std::size_t swaps_of_choice = 8;
  const std::vector<Swap>& swaps = state_.swaps();
  const std::size_t wanted =
      1 + random_.below(std::min(Count(2 + 2 * terms_.smoothing), 1 + work / dimensions_.work_of_swap));
  const std::size_t sampled = wanted * (1 + random_.below(swaps_of_choice));
  priced::Objective& objective = state_.objective();
  objective.price(terms_.smoothing);
  std::map<std::size_t, double> prices;
  for (std::size_t draw = 0; draw < std::min(sampled, swaps.size()); ++draw) {
    const std::size_t place = random_.below(swaps.size());
    const Swap& swap = swaps[place];
    const auto price_of = [&](RowId row, Item given, Item taken) {
      if (row == no_row) return 0.0;
      state_.find_effect(row, given, taken, effect_);
      return objective.quote(effect_.lowered, effect_.raised).price;
    };
    prices[place] = price_of(swap.row, swap.taken, swap.given) -
                    terms_.price_of_burden * double(burden_of(space_, swap)) -
                    (is_last_resort(space_, swap) ? cost_of_last_resort : 0);
    prices[place] += price_of(swap.partner, swap.given, swap.taken);
  }
  std::vector<std::size_t> places;
  places.reserve(prices.size());
  for (const auto& price : prices) places.push_back(price.first);
  std::ranges::stable_sort(places, {}, [&](std::size_t place) { return prices[place]; });
  places.resize(std::min(wanted, places.size()));
  std::ranges::sort(places, std::greater());
  std::vector<Swap> undone;
  for (const std::size_t place : places) {
    undone.push_back(swaps[place]);
    state_.undo(place);
  }
  return undone;
}

// Meets the goals after a step has been begun, and takes it all back unless that is cheaper.
bool SwapRefiner::settle(Step& step) {
  const std::size_t untouched = state_.swaps().size() - step.made.size();
  SwapDecoder::Terms terms = terms_;
  if (state_.has_ties()) terms.undone = step.undone;
  if (decoder_.decode(std::move(terms))) {
    if (const double now = cost(); now < cost_) {
      cost_ = now;
      step.made.assign(state_.swaps().begin() + Count(untouched), state_.swaps().end());
      return true;
    }
  }
  while (state_.swaps().size() > untouched) state_.undo(state_.swaps().size() - 1);
  for (const Swap& swap : step.undone) state_.apply(swap);
  return false;
}

// Repeats as much of another island's step as still can be.
void SwapRefiner::repeat(const Step& step) {
  Step own;
  for (const Swap& swap : step.undone) {
    const auto found = std::ranges::find(state_.swaps(), swap);
    state_.add_work(std::ssize(state_.swaps()));
    if (found == state_.swaps().end()) continue;
    state_.undo(found - state_.swaps().begin());
    own.undone.push_back(swap);
  }
  if (own.undone.empty()) return;
  for (const Swap& swap : step.made) {
    if (state_.rows_owed(swap.goal) == 0 || !state_.allows(swap)) continue;
    state_.apply(swap);
    own.made.push_back(swap);
  }
  settle(own);
}

IslandResult SwapRefiner::result(const Stage& stage) {
  IslandResult result{agent()};
  if (is_better(result.last.merit, stage.to_beat)) result.best = result.last;
  return result;
}

IslandResult SwapRefiner::refine(const Offspring& offspring, const Stage& stage, bool for_merging, std::uint64_t key) {
  begin(offspring.parent == nullptr ? std::vector<Swap>() : swaps_of(*offspring.parent), stage, key);
  if (!make_choices(offspring.choices)) return {};
  cost_ = cost();
  ByteWriter improvements;
  // Every island gets a few steps, however long its start took.
  const Count work = std::max(stage.work, state_.work() + stage.work / 2);
  while (state_.work() < work && !state_.swaps().empty() && urgency_() == priced::Urgency::none) {
    Step step{undo_some(stage.work / steps_of_island)};
    if (settle(step) && for_merging) improvements.put(step.undone).put(step.made);
  }
  IslandResult outcome = result(stage);
  outcome.improvements = improvements.bytes();
  return outcome;
}

IslandResult SwapRefiner::merge(std::span<const IslandResult> results, const Stage& stage, std::uint64_t key) {
  const IslandResult& cheapest =
      *std::ranges::min_element(results, {}, [](const IslandResult& one) { return one.last.cost; });
  if (!cheapest.last.is_valid()) return {};
  begin(swaps_of(cheapest.last), stage, key);
  cost_ = cost();
  const auto work = Count(space_.settings.merge_work * double(stage.work) * std::sqrt(double(results.size())));
  for (const IslandResult& other : results) {
    ByteReader reader(other.improvements, "an island's result");
    while (&other != &cheapest && !reader.at_end() && state_.work() < work && urgency_() == priced::Urgency::none) {
      repeat({reader.get<std::vector<Swap>>(), reader.get<std::vector<Swap>>()});
    }
  }
  return result(stage);
}

}  // namespace ruleveil::swaps
