#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ruleveil/thresholds.hpp"

// Numbers and tables as people read them.
namespace ruleveil {

// 1,234,567
std::string grouped_digits(Count number);
// "1 rule", "2,000 rules"
std::string counted(Count number, std::string_view noun);
// Three significant digits, rounded down, so that a rule holds at the figure that is shown for it.
std::string percent(Count part, Count whole);
// With all its digits.
std::string percent(Fraction share);
// "line 3", "lines 3, 4 and 9"; a long list is cut short.
std::string line_list(const std::vector<Count>& lines);
// The text with its control characters made visible, so that a name cannot steer a terminal.
std::string printable(std::string_view text);

// Columns two spaces apart. `alignments` has an `l` or an `r` for each. A row's last cell runs on, without widening
// its column, if it is aligned left or the row is short.
std::string aligned(const std::vector<std::vector<std::string>>& rows, std::string_view alignments);

}  // namespace ruleveil
