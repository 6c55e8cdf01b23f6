#pragma once

#include "hiding/priced/decoder.hpp"

namespace ruleveil::priced {

// The rows in which a plan has taken each item of an itemset, out of those that held all of it.
std::vector<Count> rows_given_up(Worksheet& sheet, ItemSpan itemset);

// Ways to disturb a plan. Each leaves secrets that may hold again, for the decoder to hide.
class Moves {
 public:
  Moves(Worksheet& sheet, Market& market, Decoder& decoder, Random& random)
      : sheet_(sheet), market_(market), decoder_(decoder), random_(random), ledger_(sheet.terrain.ledger) {}

  // Undoes the dearest edits of a secret in so many rows.
  void undo_dearest(SecretId secret, Count rows, const Lens& lens);
  // The same, but for edits of one item, which another item is to take over. Prices cannot see past a cliff; this can.
  void hand_over(SecretId secret, Count rows, const Lens& lens);
  // Undoes all edits of a secret, and has it give up `victim` instead, or the cheapest item if that is no_item.
  void choose_again(SecretId secret, Item victim);
  // Replaces the edits of a secret by those of another plan.
  void copy_edits(SecretId secret, const Plan& guide);
  // Undoes up to so many edits that cost something and hide nothing.
  void prune(Count rows, const Lens& lens);

  // Picks a lost or ghost rule near its threshold and makes the lens favour it. False if there is none.
  bool favour_a_rule(Lens& lens);
  // Makes edits anywhere, or undoes them, to put the favoured rule back on its side of the threshold.
  void repair(const Lens& lens);
  // Makes up to so many edits that have a negative price.
  void take_bargains(Count rows, const Lens& lens);

 private:
  Count take(StepId step, Count rows);
  void take_offers(Count rows);
  void offer_dearest(SecretId secret, Count rows, const Lens& lens);
  void credit_tight_secrets(Count rows);
  void offer_raising(ItemSpan itemset, Count breadth);

  Worksheet& sheet_;
  Market& market_;
  Decoder& decoder_;
  Random& random_;
  const Ledger& ledger_;
};

}  // namespace ruleveil::priced
