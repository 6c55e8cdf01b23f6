#include "hiding/priced/moves.hpp"

#include <algorithm>
#include <cmath>

namespace ruleveil::priced {
namespace {

constexpr Count everything = std::numeric_limits<Count>::max();

Count breadth_for(Count rows) { return 64 + 4 * rows; }

}  // namespace

std::vector<Count> rows_given_up(Worksheet& sheet, ItemSpan itemset) {
  const Variants& variants = sheet.variants;
  const std::uint64_t signature = signature_of(itemset);
  std::vector<Count> rows(itemset.size());
  sheet.charge(3 * Count(sheet.edited().size()));
  for (const VariantId variant : sheet.edited()) {
    if ((signature & ~variants[variant].original_signature) != 0) continue;
    sheet.charge(60);
    if (!contains_all(variants.items_of(variants[variant].row_class), itemset)) continue;
    for (std::size_t place = 0; place < itemset.size(); ++place) {
      if (!contains(variants.items_of(variant), itemset[place])) rows[place] += sheet.rows_in(variant);
    }
  }
  return rows;
}

Count Moves::take(StepId step, Count rows) {
  const Count taken = sheet_.take(step, rows);
  if (taken > 0 && sheet_.variants.step(step).edits < 0) decoder_.revisit(sheet_.variants.target_of(step));
  return taken;
}

void Moves::take_offers(Count rows) {
  for (auto offer = market_.offers.begin(); rows > 0 && offer != market_.offers.end(); ++offer) {
    rows -= take(offer->step, rows);
  }
}

// Credits the secrets that so many rows would bring back.
void Moves::credit_tight_secrets(Count rows) {
  for (const TrackedRule& secret : ledger_.secrets) {
    const RuleCounts counts = sheet_.tally.counts_of(secret);
    const Count needed = ledger_.lowered.needed(counts.antecedent);
    if (counts.whole + rows < needed) continue;
    const bool by_support = needed == ledger_.lowered.least_count();
    sheet_.tally.credit(secret, 1, by_support ? 1 : 1 - ledger_.lowered.confidence.value());
  }
}

void Moves::offer_dearest(SecretId secret, Count rows, const Lens& lens) {
  lens.set_prices(sheet_);
  credit_tight_secrets(rows);
  market_.clear();
  market_.sample_undoing(ledger_.whole_of(secret), breadth_for(rows));
  market_.sort(lens.noise, [](const Offer& offer) {
    // Undoing is the edit in reverse, and an edit that hides next to nothing is the first to go.
    return -Quote{-offer.quote.price, std::max(-offer.quote.progress, 0.02)}.price_of_progress();
  });
}

void Moves::undo_dearest(SecretId secret, Count rows, const Lens& lens) {
  offer_dearest(secret, rows, lens);
  take_offers(rows);
}

void Moves::hand_over(SecretId secret, Count rows, const Lens& lens) {
  offer_dearest(secret, rows, lens);
  if (market_.offers.empty()) return;
  const auto item_of = [&](const Offer& offer) { return sheet_.variants.step(offer.step).change.added; };
  const Item relieved = item_of(market_.offers[random_.below(market_.offers.size())]);
  std::erase_if(market_.offers, [&](const Offer& offer) { return item_of(offer) != relieved; });
  take_offers(rows);
  const Itemset others = without(ledger_.whole_of(secret), {&relieved, 1});
  decoder_.insist(secret, others[random_.below(others.size())]);
}

void Moves::choose_again(SecretId secret, Item victim) {
  // A row may have lost several of the items.
  for (Count taken = 1; taken > 0;) {
    market_.clear();
    market_.sample_undoing(ledger_.whole_of(secret), everything);
    taken = 0;
    for (const Offer& offer : market_.offers) taken += sheet_.take(offer.step, everything);
  }
  decoder_.insist(secret, victim);
}

void Moves::copy_edits(SecretId secret, const Plan& guide) {
  choose_again(secret, no_item);
  Variants& variants = sheet_.variants;
  const ItemSpan whole = ledger_.whole_of(secret);
  const std::uint64_t signature = signature_of(whole);
  sheet_.charge(3 * Count(guide.edited.size()));
  for (const EditedRows& edited : guide.edited) {
    if ((signature & ~variants[edited.row_class].signature) != 0) continue;
    if (!contains_all(variants.items_of(edited.row_class), whole)) continue;
    VariantId variant = edited.row_class;
    for (Count rows = edited.rows; rows > 0;) {
      const auto steps = variants.steps_from(variant);
      StepId step = steps.begin;
      for (; step < steps.end; ++step) {
        const ItemChange change = variants.step(step).change;
        if (contains(whole, change.removed) && !contains(edited.items, change.removed) &&
            (change.added == no_item || contains(edited.items, change.added))) {
          break;
        }
      }
      if (step == steps.end) break;
      rows = sheet_.take(step, rows);
      variant = variants.target_of(step);
    }
  }
}

void Moves::prune(Count rows, const Lens& lens) {
  lens.set_prices(sheet_);
  credit_tight_secrets(rows);
  market_.clear();
  market_.sample_undoing({}, breadth_for(rows));
  market_.sort(lens.noise, [](const Offer& offer) {
    return offer.quote.price < 0 && offer.quote.progress >= 0 ? offer.quote.price : Market::useless;
  });
  take_offers(rows);
}

bool Moves::favour_a_rule(Lens& lens) {
  const auto flip = sheet_.tally.pick_flipped_rule(random_, 10 * lens.blur);
  if (!flip) return false;
  const RuleCounts counts = sheet_.tally.counts_of(*flip);
  const Count slack = ledger_.stated.slack(counts);
  const Count rows = slack < 0 ? -slack : slack + 1;
  lens.favoured = *flip;
  lens.favours_confidence =
      ledger_.stated.needed(counts.antecedent) > ledger_.stated.min_count && counts.whole >= ledger_.stated.min_count;
  lens.favour = (slack < 0 ? 1 : -1) * std::exp(2 * random_.uniform() - 1) / double(rows);
  return true;
}

void Moves::offer_raising(ItemSpan itemset, Count breadth) {
  market_.sample_undoing(itemset, breadth);
  for (const Item item : itemset) {
    if (!contains(sheet_.terrain.policy.insertable(), item)) continue;
    market_.sample_inserting(itemset, item, breadth / Count(itemset.size()));
  }
}

void Moves::repair(const Lens& lens) {
  const TrackedRule rule = lens.favoured;
  const bool lost = lens.favour > 0;
  const auto rows_off = [&] {
    const Count slack = ledger_.stated.slack(sheet_.tally.counts_of(rule));
    return lost ? -slack : slack + 1;
  };
  const Count breadth = breadth_for(rows_off());
  const ItemSpan whole = ledger_[rule.whole];
  const ItemSpan antecedent = ledger_[rule.antecedent];
  lens.set_prices(sheet_);
  sheet_.tally.credit(rule, 1, lens.favours_confidence ? 1 - ledger_.stated.confidence.value() : 1);
  market_.clear();
  if (lost) {
    if (!lens.favours_confidence || random_.chance(0.5)) offer_raising(whole, breadth);
    if (lens.favours_confidence) market_.sample_lowering(antecedent, antecedent, breadth, 0);
  } else {
    market_.sample_lowering(whole, whole, breadth, 0);
    if (lens.favours_confidence) offer_raising(antecedent, breadth);
  }
  market_.sort(lens.noise, [&](const Offer& offer) {
    const double progress = lost ? -offer.quote.progress : offer.quote.progress;
    return progress > 0 ? offer.quote.price / progress : Market::useless;
  });
  for (auto offer = market_.offers.begin(); rows_off() > 0 && offer != market_.offers.end(); ++offer) {
    for (Count before = everything; rows_off() > 0 && rows_off() < before;) {
      before = rows_off();
      take(offer->step, before);
    }
  }
}

void Moves::take_bargains(Count rows, const Lens& lens) {
  lens.set_prices(sheet_);
  const bool raising = !sheet_.terrain.policy.insertable().empty() && random_.chance(0.5);
  const double sign = raising ? -1 : 1;
  const auto draw = [&] { return Entry(random_.below(ledger_.itemsets.bearers_end)); };
  // A tournament finds an itemset whose count had better move.
  Entry entry = draw();
  for (int draws = 24; draws > 0; --draws) {
    const Entry rival = draw();
    if (sign * sheet_.tally.price_of(rival) < sign * sheet_.tally.price_of(entry)) entry = rival;
  }
  market_.clear();
  if (raising) {
    offer_raising(ledger_[entry], breadth_for(rows));
  } else {
    market_.sample_lowering(ledger_[entry], ledger_[entry], breadth_for(rows), 0);
  }
  market_.sort(lens.noise,
               [](const Offer& offer) { return offer.quote.price < 0 ? offer.quote.price : Market::useless; });
  take_offers(rows);
}

}  // namespace ruleveil::priced
