#include "core/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ruleveil {

bool is_whole_number(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
}

std::string grouped_digits(Count number) {
  std::string digits = std::to_string(number);
  for (auto place = Count(digits.size()) - 3; place > Count(number < 0); place -= 3) digits.insert(place, 1, ',');
  return digits;
}

std::string counted(Count number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped_digits(number), noun, number == 1 ? "" : "s");
}

std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char character : text) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

std::string printable(std::string_view text) {
  std::string safe;
  for (const unsigned char byte : text) {
    safe += byte < ' ' || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, char(byte));
  }
  return safe;
}

}  // namespace ruleveil
