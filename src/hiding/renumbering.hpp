#pragma once

#include "ruleveil/dictionary.hpp"
#include "ruleveil/rule.hpp"

namespace ruleveil {

// Every name of either dictionary.
Dictionary joined(const Dictionary& first, const Dictionary& second);

// Carries items from one dictionary to another by name. Both number items in the order of their names, so a set
// stays sorted.
class Renumbering {
 public:
  Renumbering(const Dictionary& from, const Dictionary& to);

  bool knows(ItemSpan items) const;
  // These take only items that it knows.
  void apply(std::span<Item> items) const;
  void apply(Rule& rule) const;

 private:
  static constexpr Item missing = ~Item(0);
  std::vector<Item> numbers_;
};

}  // namespace ruleveil
