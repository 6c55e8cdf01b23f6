#include "hiding/priced/decoder.hpp"

#include <algorithm>
#include <cmath>

namespace ruleveil::priced {
namespace {

// An insertion may feed one secret while it starves another. After these rounds none may, so that decoding ends.
constexpr int free_rounds = 24;
constexpr int most_rounds = 400;

// A round pays from so much to so much of each debt, and a debt is paid in about so many at most.
constexpr double least_share = 0.35;
constexpr double greatest_share = 0.65;
constexpr double most_batches = 8;
// Smaller debts wait: paying the large ones may settle them, and they deserve sharper prices.
constexpr double waiting_share = 0.25;

constexpr double least_progress = 1e-3;        // what a step does to other secrets may cancel its progress on this one
constexpr Count patient_work = 3'000'000'000;  // a decoding that has taken so long is finished in haste
constexpr Count work_between_questions = 1'000'000;

}  // namespace

void MoveParameters::set_prices(PlanState& state, double least_smoothing) const {
  // Prices are made anew for each smoothing, so a nearly right one will do.
  state.objective.price(least_smoothing > 2 * smoothing ? least_smoothing : smoothing);
  state.edit_price = edit_price;
  if (favoured) state.objective.favour(*favoured, favour);
}

Decoder::Decoder(PlanState& state, CandidateEdits& candidates, Random& random, std::function<Urgency()> urgency)
    : state_(state),
      candidates_(candidates),
      random_(random),
      urgency_(std::move(urgency)),
      ledger_(state.space.ledger),
      settings_(state.space.settings),
      shortlists_(ledger_.secrets.size()),
      victims_(ledger_.secrets.size(), no_item),
      first_debts_(ledger_.secrets.size()),
      touched_(ledger_.secrets.size()) {}

void Decoder::forget() {
  for (std::vector<StepId>& shortlist : shortlists_) shortlist.clear();
  end_decoding();
}

void Decoder::end_decoding() {
  for (const SecretId secret : touched_.members()) {
    victims_[secret] = no_item;
    first_debts_[secret] = 0;
  }
  touched_.clear();
  revisited_.clear();
}

void Decoder::insist(SecretId secret, Item victim) {
  victims_[secret] = victim;
  touched_.insert(secret);
}

bool Decoder::decode(const MoveParameters& parameters, const std::vector<bool>* is_own) {
  const bool is_hidden = decode_rounds(parameters, is_own);
  end_decoding();
  return is_hidden;
}

bool Decoder::decode_rounds(const MoveParameters& parameters, const std::vector<bool>* is_own) {
  Objective& objective = state_.objective;
  Round round{least_share + (greatest_share - least_share) * random_.uniform(), parameters.smoothing, parameters.noise};
  const Count end_of_patience = state_.work() + patient_work;
  Count next_question = state_.work() + work_between_questions;
  for (int number = 0; number < most_rounds; ++number) {
    owed_.clear();
    Count largest = 0;
    for (const SecretId secret : objective.exposed()) {
      owed_.push_back({secret, objective.rows_owed(secret)});
      if (is_own == nullptr || (*is_own)[secret]) largest = std::max(largest, owed_.back().rows);
    }
    if (largest == 0) return true;
    parameters.set_prices(state_, settings_.smoothing_of_move * double(largest));
    for (const Owed& owed : owed_)
      objective.credit(owed.secret, std::min(1.0, 2 * double(owed.rows) / double(largest)));
    std::erase_if(owed_, [&](const Owed& owed) {
      return double(owed.rows) < waiting_share * double(largest) || (is_own != nullptr && !(*is_own)[owed.secret]);
    });
    random_.shuffle(owed_);
    // Those that were told how come first, before the edits of others settle them.
    std::ranges::partition(owed_, [&](const Owed& owed) { return victims_[owed.secret] != no_item; });
    round.is_strict = number >= free_rounds;
    for (const Owed& owed : owed_) {
      if (!pay(owed, round)) return false;
      if (state_.work() < next_question) continue;
      next_question = state_.work() + work_between_questions;
      const Urgency urgency = urgency_();
      if (urgency == Urgency::stop) return false;
      round.is_hasty = urgency == Urgency::hurry || state_.work() > end_of_patience;
    }
  }
  return false;
}

bool Decoder::pay(Owed owed, const Round& round) {
  const SecretId secret = owed.secret;
  if (first_debts_[secret] == 0) first_debts_[secret] = owed.rows;
  touched_.insert(secret);
  const double batch =
      std::max({1.0, (round.is_hasty ? 1 : round.share) * double(owed.rows),
                double(first_debts_[secret]) / most_batches, settings_.batch_of_smoothing * round.smoothing});
  // The edits for other secrets may have paid some of this round's batch.
  const Debt debt = state_.objective.debt_of(secret);
  const double unpaid = batch - double(owed.rows - debt.by_consequent);
  if (debt.by_consequent == 0 || unpaid < 0.5 * std::min(batch, double(debt.by_consequent))) return true;
  const double share = std::min(1.0, unpaid / double(debt.by_consequent));
  const Item surest = ledger_.secrets[secret].surest_victim;
  if ((round.is_hasty || round.is_strict) && victims_[secret] == no_item) victims_[secret] = surest;
  const Count classes = shortlists_[secret].empty() ? settings_.first_breadth : settings_.later_breadth;
  const SampleSize sample = round.is_hasty ? SampleSize{1, 1} : SampleSize{classes, settings_.rows_of_choice};
  // Pricing every row takes long, so other items and a wider sample come first.
  const SampleSize wider{settings_.first_breadth, settings_.rows_of_choice};
  for (const SampleSize size : {sample, sample, wider, SampleSize{Breadth::everything}}) {
    gather(secret, debt, share, size);
    candidates_.rank_by(round.noise, [](const Candidate& candidate) {
      return Quote{candidate.quote.price, std::max(candidate.quote.progress, least_progress)}.price_of_progress();
    });
    if (take_candidates(secret, debt, share, round.is_strict)) return true;
    victims_[secret] = no_item;
  }
  stuck_on_ = secret;
  return false;
}

void Decoder::gather(SecretId secret, const Debt& debt, double share, SampleSize size) {
  const TrackedRule rule = ledger_.secrets[secret].rule;
  const Item victim = victims_[secret];
  const ItemSpan victims = victim == no_item ? ledger_[rule.whole] : ItemSpan(&victim, 1);
  const auto breadth_for = [&](double rows) {
    return Breadth{size.classes, Count(size.rows_of_row * std::min(share * rows, 1e15))};
  };
  candidates_.clear();
  if (victim != by_dilution) {
    for (const StepId step : shortlists_[secret]) {
      if (contains(victims, state_.graph.change_of(step).removed)) candidates_.add(step);
    }
    for (const VariantId variant : revisited_) candidates_.add_lowering(variant, rule.whole, victims);
    candidates_.sample_lowering(rule.whole, victims, breadth_for(double(debt.by_consequent)));
  }
  if ((victim != no_item && victim != by_dilution) || !std::isfinite(debt.by_dilution) ||
      state_.space.policy.editable.insertable.empty()) {
    return;
  }
  // Giving the antecedent to rows that lack the consequent lowers the confidence too.
  const std::size_t first = candidates_.candidates.size();
  const double rows = victim == by_dilution ? debt.by_dilution : std::min(debt.by_dilution, double(debt.by_consequent));
  candidates_.sample_completing(rule.antecedent, without(ledger_[rule.whole], ledger_[rule.antecedent]),
                                breadth_for(rows));
  candidates_.quote();
  for (Candidate& candidate : std::span(candidates_.candidates).subspan(first)) {
    candidate.quote.progress = double(debt.by_consequent) / debt.by_dilution;
  }
}

bool Decoder::raises_a_secret(StepId step) {
  return std::ranges::any_of(state_.graph.effect_of(step).raised, [&](Entry entry) {
    return std::ranges::any_of(ledger_.secrets_of_entry[entry],
                               [&](SecretId secret) { return ledger_.secrets[secret].rule.whole == entry; });
  });
}

// The rows in which this kind of step would hide the secret by itself.
double Decoder::rows_needed(SecretId secret, const Debt& debt, StepId step) {
  const TrackedRule rule = ledger_.secrets[secret].rule;
  const ItemChange change = state_.graph.change_of(step);
  const ItemSpan antecedent = ledger_[rule.antecedent];
  const auto holds = [&](VariantId variant, Entry entry) { return state_.graph.holds(variant, ledger_[entry], 0); };
  if (change.removed != no_item && holds(state_.graph.source_of(step), rule.whole)) {
    const bool takes_antecedent = contains(antecedent, change.removed) || contains(antecedent, change.also_removed);
    return takes_antecedent ? debt.by_antecedent : double(debt.by_consequent);
  }
  const VariantId target = state_.graph.target_of(step);
  const bool dilutes = holds(target, rule.antecedent) && !holds(target, rule.whole) &&
                       !holds(state_.graph.source_of(step), rule.antecedent);
  return dilutes ? debt.by_dilution : std::numeric_limits<double>::infinity();
}

bool Decoder::take_candidates(SecretId secret, const Debt& debt, double share, bool is_strict) {
  constexpr double rounding = 1e-6;
  constexpr std::size_t remembered_of_used = 3;
  std::vector<StepId>& shortlist = shortlists_[secret];
  shortlist.clear();
  double paid = 0;
  for (bool is_exposed = true; is_exposed && paid < share - rounding;) {
    const auto step = candidates_.next();
    if (!step) break;
    shortlist.push_back(*step);
    const double needed = rows_needed(secret, debt, *step);
    if (!std::isfinite(needed) || (is_strict && raises_a_secret(*step))) continue;
    paid += double(state_.take(*step, Count(std::max(1.0, std::ceil((share - paid) * needed - rounding))))) / needed;
    is_exposed = state_.objective.rows_owed(secret) > 0;
  }
  for (const std::size_t wanted = settings_.shortlist + remembered_of_used * shortlist.size();
       shortlist.size() < wanted;) {
    const auto step = candidates_.next();
    if (!step) break;
    shortlist.push_back(*step);
  }
  return paid > 0;
}

}  // namespace ruleveil::priced
