#pragma once

#include <map>

#include "ruleveil/dictionary.hpp"

namespace ruleveil {

// Finds the items that a user names. The dictionary must outlive it.
class ItemFinder {
 public:
  // With `fold_case`, letter case does not matter.
  explicit ItemFinder(const Dictionary& dictionary, bool fold_case = false);

  std::optional<Item> find(std::string_view name) const;
  // Says that the data has no such item, and offers the nearest names.
  std::string complaint(std::string_view name) const;
  // The items that an option lists. An unknown one is an input_error.
  Itemset require(const std::vector<std::string>& names, std::string_view option) const;

 private:
  const Dictionary& dictionary_;
  std::map<std::string, Item> by_folded_name_;
};

}  // namespace ruleveil
