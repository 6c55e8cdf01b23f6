#pragma once

#include "hiding/priced/market.hpp"

namespace ruleveil::priced {

// How one move sees the prices.
struct Lens {
  double blur = 1;
  double noise = 0;
  double edit_price = 0;
  // A rule that this move tries to win back or to put out: its confidence or its support counts `favour` extra a row.
  TrackedRule favoured;
  double favour = 0;
  bool favours_confidence = false;

  void set_prices(Worksheet& sheet, double least_blur = 0) const;
};

// Completes a plan: it takes the edits with the least price for their progress until no secret holds.
class Decoder {
 public:
  Decoder(Worksheet& sheet, Market& market, Random& random);

  // Forgets which steps were cheap, so that an agent does not depend on the one that its thread raised before.
  void forget();

  // Makes the next decoding give up this item for this secret, where it can.
  void insist(SecretId secret, Item item);
  // Makes the next decoding look at this variant, which has just got rows back.
  void revisit(VariantId variant) { revisited_.push_back(variant); }

  // False if the pool has no edits that hide every secret.
  bool decode(const Lens& lens);
  // The last secret for which the edits ran out.
  std::optional<SecretId> stuck_on() const { return stuck_on_; }

 private:
  struct Owed {
    SecretId secret;
    Debt debt;
  };
  bool decode_rounds(const Lens& lens);
  std::vector<Owed> visible_secrets();
  bool pay(SecretId secret, double share, const Lens& lens, bool strict);
  void gather(SecretId secret, Count rows, bool everything);
  void gather_dilutions(TrackedRule secret, Count breadth);
  double rows_to_dilute(TrackedRule secret) const;
  bool take_offers(SecretId secret, Debt debt, double share, bool strict);
  bool raises_a_secret(StepId step);

  Worksheet& sheet_;
  Market& market_;
  Random& random_;
  const Ledger& ledger_;
  std::vector<std::vector<StepId>> shortlists_;  // by secret: steps that were cheap last time
  std::vector<Item> victims_;                    // by secret
  std::vector<Count> first_debts_;               // by secret, within one decoding
  std::vector<VariantId> revisited_;
  std::optional<SecretId> stuck_on_;
};

}  // namespace ruleveil::priced
