#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/spelling.hpp"
#include "hiding/lines.hpp"
#include "ruleveil/thresholds.hpp"

// Numbers and tables as people read them.
namespace ruleveil {

// Three significant digits, rounded down, so that a rule holds at the figure that is shown for it.
std::string percent(Count part, Count whole);
// With all its digits.
std::string percent(Fraction share);
// Of a share that is not negative, with three significant digits.
std::string rough_percent(double share);
// The same with a sign: "+3.20%", "-11.6%".
std::string signed_percent(double change);
// "1,234" or "-1,234.50"
std::string amount_text(double amount);
// "a", "a and b", "a, b and c"
std::string listed_in_words(const std::vector<std::string>& words);

// Columns two spaces apart. `alignments` has an `l` or an `r` for each. A row's last cell runs on, without widening
// its column, if it is aligned left or the row is short.
std::string aligned(const std::vector<std::vector<std::string>>& rows, std::string_view alignments);

}  // namespace ruleveil
