#pragma once

#include <map>

#include "ruleveil/dictionary.hpp"

namespace ruleveil {

// Finds the items that a user names, by their names or their labels. The dictionary and the labels must outlive it.
class ItemFinder {
 public:
  // With `fold_case`, letter case does not matter.
  explicit ItemFinder(const Dictionary& dictionary, bool fold_case = false, std::span<const std::string> labels = {});

  bool knows(std::string_view name) const { return !matches(name).empty(); }
  // A name that could mean several items is an input_error.
  std::optional<Item> find(std::string_view name) const;
  // For `COLUMN=*`, the items `COLUMN=...`, in any letter case if none is spelled so; otherwise none.
  Itemset values_of(std::string_view name) const;
  // Says that the data has no such item, and offers the nearest names or labels.
  std::string complaint(std::string_view name) const;
  // The items that an option lists. An unknown one is an input_error.
  Itemset require(const std::vector<std::string>& names, std::string_view option) const;

 private:
  std::string key_of(std::string_view name) const;
  Itemset matches(std::string_view name) const;

  const Dictionary& dictionary_;
  bool fold_case_;
  std::span<const std::string> labels_;
  std::map<std::string, Item> by_folded_name_;
  std::map<std::string, Itemset> by_label_;
};

}  // namespace ruleveil
