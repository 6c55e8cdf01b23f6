#pragma once

#include "hiding/priced/worksheet.hpp"

namespace ruleveil::priced {

struct Offer {
  StepId step = 0;
  Quote quote;      // its price includes that of the edit itself
  double rank = 0;  // the least is taken first
};

// Collects steps that would move some itemset's count, at the worksheet's current prices. Pricing every row for every
// move would be slow, so it samples.
class Market {
 public:
  Market(Worksheet& sheet, Random& random) : sheet_(sheet), random_(random) {}

  std::vector<Offer> offers;

  void clear();

  // Offers a step, unless it is there already or has no rows.
  void add(StepId step);
  // Steps that take one of `victims` from a variant, if it holds `itemset`.
  void add_lowering(VariantId variant, ItemSpan itemset, ItemSpan victims);
  // The same from a sample of variants: `breadth` of them, and more until there are `rows` rows.
  void sample_lowering(ItemSpan itemset, ItemSpan victims, Count breadth, Count rows);
  // Steps that complete `itemset` by giving a row `item`, from `breadth` classes.
  void sample_inserting(ItemSpan itemset, Item item, Count breadth);
  // Steps that give an item of `itemset` back to a row that held all of it; every undoing step if it is empty.
  void sample_undoing(ItemSpan itemset, Count breadth);

  // Orders the offers by `rank(offer)`, shaken by `noise` times the typical rank. Those ranked as useless are dropped.
  static constexpr double useless = std::numeric_limits<double>::infinity();
  template <class Rank>
  void sort(double noise, const Rank& rank) {
    for (Offer& offer : offers) offer.rank = rank(offer);
    shake_and_sort(noise);
  }

 private:
  void shake_and_sort(double noise);

  Worksheet& sheet_;
  Random& random_;
  std::vector<std::uint64_t> offered_in_;  // by step: the last round that offered it
  std::uint64_t round_ = 0;
  Count rows_offered_ = 0;
};

}  // namespace ruleveil::priced
