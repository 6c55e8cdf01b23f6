#pragma once

#include "core/secure_random.hpp"
#include "parallel/communicator.hpp"
#include "ruleveil/database.hpp"
#include "ruleveil/thresholds.hpp"

// Randomised response (Warner, 1965; MASK by Rizvi and Haritsa, 2002). In baskets, every cell of the matrix of rows
// and items is kept or flipped, zeros included. In a table, every cell is kept or takes one of its column's other
// values, all equally likely; a missing cell is one more value.
namespace ruleveil::records {

// Text formats skip empty lines, so this item stands in for a basket that the flips have emptied.
inline constexpr std::string_view empty_basket = "(empty)";

class ResponseModel {
 public:
  // The data and its release give the same model, if the release still shows every value. Collective.
  ResponseModel(const Communicator& ranks, const Database& data, Fraction keep);

  // The chances that an item is released in a row that has it, and in one that has not.
  struct Chances {
    double if_present = 1;
    double if_absent = 0;
  };
  Chances chances_of(Item item) const;
  // ε, the logarithm of the most that one released cell can shift the odds on the true one; for the worst column.
  double privacy_loss() const;
  // The mean number of items in a release. Collective.
  Count expected_items(const Communicator& ranks) const;

  // This rank's rows, randomised. A row's noise depends on the key and its global number alone.
  Partition randomized(const SecretKey& key) const;

 private:
  void flip_basket(ItemSpan row, SecureRandom& random, Itemset& released) const;
  void redraw_cells(ItemSpan row, SecureRandom& random, Itemset& released) const;

  const Database& data_;
  double keep_;
  std::vector<std::vector<Item>> values_;  // of each column of a table, with `missing` if a row lacks one
};

// Refuses a probability outside (0.5, 1].
Fraction parse_keep(std::string_view text, std::string_view option);

// Gives each empty row the item `empty_basket`. Collective.
void mark_empty_baskets(const Communicator& ranks, Database& data);

}  // namespace ruleveil::records
