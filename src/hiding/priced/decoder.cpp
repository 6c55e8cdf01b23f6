#include "hiding/priced/decoder.hpp"

#include <algorithm>
#include <cmath>

namespace ruleveil::priced {
namespace {

// An insertion may feed one secret while it starves another. After these rounds none may, so that decoding ends.
constexpr int free_rounds = 24;
constexpr int most_rounds = 400;

constexpr double most_batches = 8;  // in which one debt is paid

// How many classes are sampled beside those for the rows that are wanted, and how many cheap steps are remembered.
constexpr Count first_breadth = 200;
constexpr Count later_breadth = 24;
constexpr std::size_t least_shortlist = 32;

}  // namespace

void Lens::set_prices(Worksheet& sheet, double least_blur) const {
  sheet.tally.set_prices(std::max(blur, least_blur));
  sheet.edit_price = edit_price;
  if (favour == 0) return;
  sheet.tally.add_price(favoured.whole, favour);
  if (!favours_confidence) return;
  sheet.tally.add_price(favoured.antecedent, -favour * sheet.terrain.ledger.stated.confidence.value());
}

Decoder::Decoder(Worksheet& sheet, Market& market, Random& random)
    : sheet_(sheet),
      market_(market),
      random_(random),
      ledger_(sheet.terrain.ledger),
      shortlists_(ledger_.secrets.size()),
      victims_(ledger_.secrets.size(), no_item),
      first_debts_(ledger_.secrets.size()) {}

void Decoder::forget() {
  for (std::vector<StepId>& shortlist : shortlists_) shortlist.clear();
  std::ranges::fill(victims_, no_item);
  revisited_.clear();
}

void Decoder::insist(SecretId secret, Item item) { victims_[secret] = item; }

bool Decoder::decode(const Lens& lens) {
  const bool hidden = decode_rounds(lens);
  std::ranges::fill(victims_, no_item);
  std::ranges::fill(first_debts_, 0);
  revisited_.clear();
  return hidden;
}

std::vector<Decoder::Owed> Decoder::visible_secrets() {
  std::vector<Owed> visible;
  for (SecretId secret = 0; secret < ledger_.secrets.size(); ++secret) {
    const Debt debt = sheet_.tally.debt_of(ledger_.secrets[secret]);
    if (debt.by_consequent > 0) visible.push_back({secret, debt});
  }
  return visible;
}

bool Decoder::decode_rounds(const Lens& lens) {
  const double share = 0.35 + 0.3 * random_.uniform();
  for (int round = 0; round < most_rounds; ++round) {
    std::vector<Owed> visible = visible_secrets();
    if (visible.empty()) return true;
    Count largest = 0;
    for (const Owed& owed : visible) largest = std::max(largest, owed.debt.by_consequent);
    lens.set_prices(sheet_, 0.5 * double(largest));
    for (const Owed& owed : visible) {
      const double weight = std::min(1.0, 2 * double(owed.debt.by_consequent) / double(largest));
      sheet_.tally.credit(ledger_.secrets[owed.secret], weight, owed.debt.antecedent_rate());
    }
    // Small debts wait: paying the large ones may settle them, and they deserve sharper prices.
    std::erase_if(visible, [&](const Owed& owed) { return 4 * owed.debt.by_consequent < largest; });
    random_.shuffle(visible);
    for (const Owed& owed : visible) {
      if (!pay(owed.secret, share, lens, round >= free_rounds)) return false;
    }
  }
  return false;
}

bool Decoder::pay(SecretId secret, double share, const Lens& lens, bool strict) {
  const Debt debt = sheet_.tally.debt_of(ledger_.secrets[secret]);
  if (debt.by_consequent == 0) return true;
  if (first_debts_[secret] == 0) first_debts_[secret] = debt.by_consequent;
  const double least_batch = std::max(1.0, double(first_debts_[secret]) / most_batches);
  share = std::min(1.0, std::max(share, least_batch / double(debt.by_consequent)));
  for (const bool everything : {false, true}) {
    gather(secret, Count(std::ceil(share * double(debt.by_consequent))), everything);
    market_.sort(lens.noise, [&](const Offer& offer) {
      // What a step does to other secrets may cancel its progress on this one.
      return Quote{offer.quote.price, std::max(offer.quote.progress, 1e-3)}.price_of_progress();
    });
    if (take_offers(secret, debt, share, strict)) return true;
    victims_[secret] = no_item;
  }
  stuck_on_ = secret;
  return false;
}

void Decoder::gather(SecretId secret, Count rows, bool everything) {
  const ItemSpan whole = ledger_.whole_of(secret);
  const ItemSpan victims = victims_[secret] == no_item ? whole : ItemSpan(&victims_[secret], 1);
  const Count sampled = (shortlists_[secret].empty() ? first_breadth : later_breadth) + 4 * rows;
  const Count breadth = everything ? std::numeric_limits<Count>::max() : sampled;
  market_.clear();
  for (const StepId step : shortlists_[secret]) {
    if (contains(victims, sheet_.variants.step(step).change.removed)) market_.add(step);
  }
  const std::uint64_t signature = signature_of(whole);
  for (const VariantId variant : revisited_) {
    if ((signature & ~sheet_.variants[variant].signature) == 0) market_.add_lowering(variant, whole, victims);
  }
  market_.sample_lowering(whole, victims, breadth, 2 * rows);
  if (victims_[secret] == no_item && ledger_.lowered.confidence.numerator > 0)
    gather_dilutions(ledger_.secrets[secret], breadth);
}

// Giving the antecedent to rows that lack the consequent lowers the confidence too.
void Decoder::gather_dilutions(TrackedRule secret, Count breadth) {
  const ItemSpan antecedent = ledger_[secret.antecedent];
  const std::size_t first = market_.offers.size();
  for (const Item item : antecedent) {
    if (!contains(sheet_.terrain.policy.insertable(), item)) continue;
    market_.sample_inserting(antecedent, item, breadth / Count(2 * antecedent.size()));
  }
  for (Offer& offer : std::span(market_.offers).subspan(first)) {
    offer.quote.progress = double(sheet_.tally.slack_of(secret) + 1) / rows_to_dilute(secret);
  }
}

double Decoder::rows_to_dilute(TrackedRule secret) const {
  const RuleCounts counts = sheet_.tally.counts_of(secret);
  const double confidence = ledger_.lowered.confidence.value() * (1 - ledger_.lowered.margin.value());
  return std::max(1.0, std::floor(double(counts.whole) / confidence) - double(counts.antecedent) + 1);
}

bool Decoder::raises_a_secret(StepId step) {
  return std::ranges::any_of(sheet_.variants.effect_of(step).raised, [&](Entry entry) {
    return ledger_.first_secret[entry] != ledger_.first_secret[entry + 1];
  });
}

bool Decoder::take_offers(SecretId secret, Debt debt, double share, bool strict) {
  const TrackedRule rule = ledger_.secrets[secret];
  const double by_dilution = rows_to_dilute(rule);
  // The rows of one kind of step that would hide the secret by themselves, or 0 if it is of no use.
  const auto rows_needed = [&](StepId step) -> double {
    const ItemChange change = sheet_.variants.step(step).change;
    const Effect effect = sheet_.variants.effect_of(step);
    if (std::ranges::count(effect.lowered, rule.whole) > 0) {
      const ItemSpan antecedent = ledger_[rule.antecedent];
      const bool takes_antecedent = contains(antecedent, change.removed) || contains(antecedent, change.also_removed);
      return double(takes_antecedent ? debt.by_antecedent : debt.by_consequent);
    }
    const bool dilutes =
        std::ranges::count(effect.raised, rule.antecedent) > 0 && std::ranges::count(effect.raised, rule.whole) == 0;
    return dilutes && std::isfinite(by_dilution) ? by_dilution : 0;
  };
  double paid = 0;
  std::size_t used = 0;
  for (; used < market_.offers.size() && paid < share - 1e-9 && sheet_.tally.slack_of(rule) >= 0; ++used) {
    const StepId step = market_.offers[used].step;
    const double needed = rows_needed(step);
    if (needed == 0 || (strict && raises_a_secret(step))) continue;
    paid += double(sheet_.take(step, Count(std::ceil((share - paid) * needed - 1e-6)))) / needed;
  }
  const std::size_t kept = std::min(market_.offers.size(), least_shortlist + 3 * used);
  shortlists_[secret].resize(kept);
  std::ranges::transform(std::span(market_.offers).first(kept), shortlists_[secret].begin(), &Offer::step);
  return paid > 0;
}

}  // namespace ruleveil::priced
