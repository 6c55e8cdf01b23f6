#pragma once

#include "io/text/row_collector.hpp"

namespace ruleveil::text {

// Finds items by the names that a file has for them.
class ItemNames {
 public:
  ItemNames() = default;
  ItemNames(Dictionary dictionary, bool fold_case);

  const Dictionary& dictionary() const { return dictionary_; }
  std::optional<Item> find(const std::string& name) const;

 private:
  Dictionary dictionary_;
  TextMap<Item> by_folded_name_;
};

// Joins the items whose names differ only in case, under the spelling of `original` or else the most frequent one.
// Collective.
void fold_case(const Communicator& ranks, const ItemNames* original, Database& database);

// The names that differ from an earlier one only in case, each after that one.
std::vector<std::array<Item, 2>> case_twins(const Dictionary& dictionary);

}  // namespace ruleveil::text
