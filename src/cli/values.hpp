#pragma once

#include <limits>

#include "cli/command.hpp"
#include "ruleveil/thresholds.hpp"

// Ways to store an option's value. The target must outlive the command.
namespace ruleveil::cli {

Count parse_count(const std::string& value, const std::string& option, Count least,
                  Count most = std::numeric_limits<Count>::max());
double parse_positive(const std::string& value, const std::string& option);

Take text_into(std::string& target);
Take texts_into(std::vector<std::string>& target);  // one element a use of the option
Take list_into(std::vector<std::string>& target);   // split at commas outside double quotes

// The targets of these may be std::optional.
template <class Target>
Take count_into(Target& target, Count least = 1) {
  return [&target, least](const auto& value, const auto& option) { target = parse_count(value, option, least); };
}
template <class Target>
Take positive_into(Target& target) {
  return [&target](const auto& value, const auto& option) { target = parse_positive(value, option); };
}
template <class Target>
Take fraction_into(Target& target) {
  return [&target](const auto& value, const auto& option) { target = parse_fraction(value, option); };
}

Option flag(std::string names, std::string help, bool& target);
Option required(Option option);
Option repeatable(Option option);
std::vector<Option> grouped(const std::string& group, std::vector<Option> options);

}  // namespace ruleveil::cli
