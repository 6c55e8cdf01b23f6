#include "hiding/unknowns.hpp"

#include <algorithm>

#include "mining/counting.hpp"

namespace ruleveil {

bool is_unknown(const std::string& name, const Dictionary& original) {
  return name.starts_with('?') && !original.find(name) && original.find(name.substr(1));
}

std::string unknown_name(const std::string& name) { return "?" + name; }

std::optional<Readings> readings_of(const Database& release, const Dictionary& original) {
  std::vector<bool> unknown;
  std::vector<std::string> names;
  for (const std::string& name : release.dictionary.names()) {
    unknown.push_back(is_unknown(name, original));
    names.push_back(unknown.back() ? name.substr(1) : name);
  }
  if (std::find(unknown.begin(), unknown.end(), true) == unknown.end()) return std::nullopt;

  const Partition no_rows{.first_row = release.rows.first_row, .total_rows = release.rows.total_rows};
  Readings readings{{Dictionary(names), no_rows}, no_rows};
  std::vector<Item> renumbered;
  renumbered.reserve(names.size());
  for (const std::string& name : names) renumbered.push_back(*readings.certain.dictionary.find(name));
  for (Count row = 0; row < release.rows.size(); ++row) {
    Itemset certain;
    Itemset possible;
    for (const Item item : release.rows[row]) {
      if (!unknown[item]) certain.push_back(renumbered[item]);
      possible.push_back(renumbered[item]);
    }
    normalize(possible);
    readings.certain.rows.append(certain);
    readings.possible.append(possible);
  }
  return readings;
}

double RuleRange::greatest_confidence() const {
  if (most.whole == 0) return 0;
  return most.whole >= most.antecedent ? 1 : most.confidence();
}

std::vector<RuleRange> count_ranges(const Communicator& ranks, const Readings& readings, std::span<const Rule> rules) {
  const std::vector<RuleCounts> certain = count_rules(ranks, readings.certain.rows, rules);
  const std::vector<RuleCounts> possible = count_rules(ranks, readings.possible, rules);
  std::vector<RuleRange> ranges(rules.size());
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    ranges[rule] = {{certain[rule].whole, possible[rule].antecedent}, {possible[rule].whole, certain[rule].antecedent}};
  }
  return ranges;
}

}  // namespace ruleveil
