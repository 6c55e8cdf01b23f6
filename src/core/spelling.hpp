#pragma once

#include <string>
#include <string_view>

#include "ruleveil/itemset.hpp"

// Numbers and names in messages and files.
namespace ruleveil {

// Digits alone, with no sign.
bool is_whole_number(std::string_view text);

// 1,234,567
std::string grouped_digits(Count number);
// "1 rule", "2,000 rules"
std::string counted(Count number, std::string_view noun);

// The text in double quotes, with its own quotes doubled.
std::string in_quotes(std::string_view text);
// The text with its control characters made visible, so that a name cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace ruleveil
