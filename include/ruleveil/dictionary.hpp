#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ruleveil/itemset.hpp"

namespace ruleveil {

// Whole numbers by value, then other names by their bytes.
bool name_precedes(std::string_view first, std::string_view second);

// Item names, the same on every rank. Items are numbered in the order of their names, so a number says nothing of
// the partitioning or of what was edited.
class Dictionary {
 public:
  Dictionary() = default;
  explicit Dictionary(std::vector<std::string> names);  // in any order, with or without repeats

  Item size() const { return Item(names_.size()); }
  const std::string& name(Item item) const { return names_[item]; }
  const std::vector<std::string>& names() const { return names_; }
  std::optional<Item> find(std::string_view name) const;
  bool operator==(const Dictionary&) const = default;

 private:
  std::vector<std::string> names_;
};

}  // namespace ruleveil
