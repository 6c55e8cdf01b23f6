#pragma once

#include <limits>

#include "cli/command.hpp"
#include "ruleveil/thresholds.hpp"

// Ways to store an option's value. The target must outlive the command.
namespace ruleveil::cli {

inline constexpr Count no_limit = std::numeric_limits<Count>::max();

Count parse_count(const std::string& value, const std::string& option, Count least, Count most = no_limit);
double parse_positive(const std::string& value, const std::string& option);
// The place of the value among the words, in any letter case.
std::size_t parse_choice(const std::string& value, const std::string& option, const std::vector<std::string>& words);

template <class Value>
struct Choice {
  std::string word;
  Value value;
};

Take text_into(std::string& target);
Take texts_into(std::vector<std::string>& target);  // one element a use of the option
Take list_into(std::vector<std::string>& target);   // split at commas outside double quotes

// The targets of these may be std::optional.
template <class Target>
Take count_into(Target& target, Count least = 1, Count most = no_limit) {
  return [&target, least, most](const auto& value, const auto& option) {
    target = parse_count(value, option, least, most);
  };
}
template <class Value, class Target>
Take choice_into(Target& target, const std::vector<Choice<Value>>& choices) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const Choice<Value>& choice : choices) words.push_back(choice.word);
  return [&target, choices, words](const auto& value, const auto& option) {
    target = choices[parse_choice(value, option, words)].value;
  };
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
