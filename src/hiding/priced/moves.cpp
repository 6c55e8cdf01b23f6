#include "hiding/priced/moves.hpp"

#include <algorithm>
#include <cmath>

namespace ruleveil::priced {
namespace {

constexpr double least_useful_progress = 0.02;  // an edit that hides less is among the first to be undone
constexpr double repair_smoothings = 10;        // how far from its threshold a rule may be
constexpr double rounding = 1e-4;               // of a sum of credits
constexpr int tournament_size = 24;
constexpr Count work_of_look = 10;

// Undoing is the edit in reverse.
double rank_of_undoing(const Candidate& candidate) {
  return -Quote{-candidate.quote.price, std::max(-candidate.quote.progress, least_useful_progress)}.price_of_progress();
}

}  // namespace

std::vector<Item> possible_victims(const SearchSpace& space, SecretId secret) {
  std::vector<Item> victims;
  std::ranges::copy_if(space.ledger.whole_of(secret), std::back_inserter(victims),
                       [&](Item item) { return space.policy.may_edit(item); });
  if (contains_all(space.policy.editable.inserted, space.ledger[space.ledger.secrets[secret].rule.antecedent])) {
    victims.push_back(by_dilution);
  }
  return victims;
}

Breadth Moves::breadth_for(Count rows) const {
  return {state_.space.settings.move_breadth, Count(state_.space.settings.rows_of_choice * double(rows))};
}

Count Moves::take(StepId step, Count rows) {
  const Count taken = state_.take(step, rows);
  if (taken > 0 && state_.graph.edits_of(step) < 0) decoder_.revisit(state_.graph.target_of(step));
  return taken;
}

void Moves::take_best(Count rows) {
  for (std::optional<StepId> step; rows > 0 && (step = candidates_.next());) rows -= take(*step, rows);
}

void Moves::gather_undoing(SecretId secret, Breadth breadth) {
  candidates_.clear();
  candidates_.sample_restoring(ledger_.secrets[secret].rule.whole, breadth);
  candidates_.sample_withdrawing(ledger_.secrets[secret].rule.antecedent, breadth);
}

void Moves::gather_dearest(SecretId secret, Count rows, const MoveParameters& parameters) {
  parameters.set_prices(state_);
  state_.objective.credit_tight_secrets(rows);
  gather_undoing(secret, breadth_for(rows));
}

void Moves::undo_dearest(SecretId secret, Count rows, const MoveParameters& parameters) {
  gather_dearest(secret, rows, parameters);
  candidates_.rank_by(parameters.noise, rank_of_undoing);
  take_best(rows);
}

void Moves::hand_over(SecretId secret, Count rows, const MoveParameters& parameters) {
  gather_dearest(secret, rows, parameters);
  const std::vector<Candidate>& all = candidates_.candidates;
  if (all.empty()) return;
  const auto item_of = [&](const Candidate& candidate) { return state_.graph.change_of(candidate.step).added; };
  const Item relieved = item_of(all[random_.below(all.size())]);
  candidates_.rank_by(parameters.noise, [&](const Candidate& candidate) {
    return item_of(candidate) == relieved ? rank_of_undoing(candidate) : CandidateEdits::useless;
  });
  take_best(rows);
  Itemset others = without(ledger_.whole_of(secret), {&relieved, 1});
  std::erase_if(others, [&](Item item) { return !state_.space.policy.may_edit(item); });
  if (!others.empty()) decoder_.insist(secret, others[random_.below(others.size())]);
}

void Moves::choose_again(SecretId secret, Item victim) {
  // A row may have lost several of the items.
  for (Count taken = 1; taken > 0;) {
    gather_undoing(secret, {Breadth::everything});
    taken = 0;
    for (const Candidate& candidate : candidates_.candidates) taken += state_.take(candidate.step, Breadth::everything);
  }
  decoder_.insist(secret, victim);
}

void Moves::copy_edits(SecretId secret, const Plan& guide) {
  choose_again(secret, no_item);
  StepGraph& graph = state_.graph;
  const ItemSpan whole = ledger_.whole_of(secret);
  const std::uint64_t signature = signature_of(whole);
  state_.charge(work_of_look * guide.size());
  for (Count place = 0; place < guide.size(); ++place) {
    const ItemSpan key = guide[place];
    const auto is_of_secret = [&](Item item) { return contains(whole, item); };
    if (std::ranges::none_of(key.subspan(1), is_of_secret)) continue;
    const VariantId variant = graph.variant_of(key);
    const bool dilutes = graph.holds(variant, ledger_[ledger_.secrets[secret].rule.antecedent], 0) &&
                         !graph.holds(key.front(), ledger_[ledger_.secrets[secret].rule.antecedent], 0);
    if (!dilutes && !graph.holds(key.front(), whole, signature)) continue;
    state_.take(graph.step_from_class(variant), guide.counts[place] - state_.rows_in(variant));
  }
}

void Moves::prune(Count rows, const MoveParameters& parameters) {
  parameters.set_prices(state_);
  state_.objective.credit_tight_secrets(rows);
  candidates_.clear();
  candidates_.sample_undoing_anything(breadth_for(rows));
  candidates_.rank_by(parameters.noise, [](const Candidate& candidate) {
    return candidate.quote.price < 0 && candidate.quote.progress >= -rounding ? candidate.quote.price
                                                                              : CandidateEdits::useless;
  });
  take_best(rows);
}

void Moves::gather_raising(Entry entry, Breadth breadth) {
  candidates_.sample_restoring(entry, breadth);
  candidates_.sample_completing(entry, {}, breadth);
}

void Moves::repair(MoveParameters& parameters) {
  Objective& objective = state_.objective;
  parameters.favoured = objective.pick_repair(random_, repair_smoothings * parameters.smoothing);
  if (!parameters.favoured) return;
  const Repair repair = *parameters.favoured;
  const auto [whole, antecedent] = repair.rule;
  const Count rows = std::max<Count>(1, objective.rows_off(repair));
  // A repaired rule is worth one, give or take.
  parameters.favour = std::exp(2 * random_.uniform() - 1) / double(rows);
  parameters.set_prices(state_);
  objective.credit(repair);
  const Breadth breadth = breadth_for(rows);
  candidates_.clear();
  if (repair.must_hold) {
    if (!repair.by_confidence || random_.chance(0.5)) gather_raising(whole, breadth);
    if (repair.by_confidence) candidates_.sample_lowering(antecedent, ledger_[antecedent], breadth);
  } else {
    candidates_.sample_lowering(whole, ledger_[whole], breadth);
    if (repair.by_confidence) gather_raising(antecedent, breadth);
  }
  candidates_.rank_by(parameters.noise, [&](const Candidate& candidate) {
    const double progress = repair.must_hold ? -candidate.quote.progress : candidate.quote.progress;
    return progress > rounding ? candidate.quote.price / progress : CandidateEdits::useless;
  });
  for (std::optional<StepId> step; objective.rows_off(repair) > 0 && (step = candidates_.next());) {
    for (Count before = Breadth::everything, off = 0; (off = objective.rows_off(repair)) > 0 && off < before;
         before = off) {
      take(*step, off);
    }
  }
}

void Moves::take_bargains(Count rows, const MoveParameters& parameters) {
  if (ledger_.priced_entries == 0) return;
  parameters.set_prices(state_);
  const bool raises = !state_.space.policy.editable.insertable.empty() && random_.chance(0.5);
  const double sign = raises ? -1 : 1;
  // A tournament finds an itemset whose count had better move.
  auto entry = Entry(random_.below(ledger_.priced_entries));
  for (int draws = 0; draws < tournament_size; ++draws) {
    const auto rival = Entry(random_.below(ledger_.priced_entries));
    if (sign * state_.objective.price_of(rival) < sign * state_.objective.price_of(entry)) entry = rival;
  }
  candidates_.clear();
  if (raises) {
    gather_raising(entry, breadth_for(rows));
  } else {
    candidates_.sample_lowering(entry, ledger_[entry], breadth_for(rows));
  }
  candidates_.rank_by(parameters.noise, [](const Candidate& candidate) {
    return candidate.quote.price < 0 ? candidate.quote.price : CandidateEdits::useless;
  });
  take_best(rows);
}

// Rows go back to their class before others leave it.
void Moves::repeat(const Plan& changes) {
  StepGraph& graph = state_.graph;
  for (const bool is_undoing : {true, false}) {
    for (Count place = 0; place < changes.size(); ++place) {
      if ((changes.counts[place] < 0) != is_undoing) continue;
      const VariantId original = changes[place].front();
      const VariantId variant = graph.variant_of(changes[place]);
      take(is_undoing ? graph.step_between(variant, original) : graph.step_from_class(variant),
           std::abs(changes.counts[place]));
    }
  }
}

void Moves::add_useful_edits(const Plan& plan) {
  StepGraph& graph = state_.graph;
  for (Count place = 0; place < plan.size(); ++place) {
    const StepId step = graph.step_from_class(graph.variant_of(plan[place]));
    const Effect effect = graph.effect_of(step);
    Count useful = 0;
    const auto consider = [&](std::span<const Entry> entries, Entry TrackedRule::*side) {
      for (const Entry entry : entries) {
        for (const SecretId secret : ledger_.secrets_of_entry[entry]) {
          if (ledger_.secrets[secret].rule.*side == entry)
            useful = std::max(useful, state_.objective.rows_owed(secret));
        }
      }
    };
    consider(effect.lowered, &TrackedRule::whole);
    consider(effect.raised, &TrackedRule::antecedent);
    state_.take(step, std::min(useful, plan.counts[place]));
  }
}

Item Moves::victim_of(SecretId secret) {
  const ItemSpan whole = ledger_.whole_of(secret);
  std::vector<Count> rows(whole.size() + 1);
  candidates_.visit_edited_holders(ledger_.secrets[secret].rule.whole, [&](VariantId variant) {
    for (const Item item : state_.graph.key_of(variant).subspan(1)) {
      const auto place = std::ranges::find(whole, item);
      if (place != whole.end()) rows[place - whole.begin()] += state_.rows_in(variant);
    }
    return true;
  });
  const Entry antecedent = ledger_.secrets[secret].rule.antecedent;
  if (!state_.space.policy.editable.inserted.empty()) {
    rows.back() = state_.objective.counts()[antecedent] - state_.space.counts[antecedent];
  }
  const std::size_t most = std::ranges::max_element(rows) - rows.begin();
  return most < whole.size() ? whole[most] : by_dilution;
}

}  // namespace ruleveil::priced
