#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace ruleveil::records {

using Code = std::uint32_t;  // a value's place in its Domain

// The values of one column in order: the words by name, missing values among them, and then the numbers by size.
class Domain {
 public:
  using ReadNumber = std::function<std::optional<double>(std::string_view)>;

  // `texts` are in order of name. Spellings of one number are one value, as are those of one word with `fold_case`.
  Domain(const std::vector<std::string>& texts, const ReadNumber& read_number, bool fold_case);

  Code size() const { return Code(spellings_.size()); }
  Code code_of(const std::string& text) const { return codes_.at(text); }

  // These two take the codes that a class of rows has, ascending and without repeats.
  // From 0 for one value to 1 for the whole domain: the share of the words and of the numbers' range that it covers.
  double width_of(std::span<const Code> codes) const;
  // `teacher`, `[25..28]`, `{admin.|teacher}`, `{?|[25..28]}`, or `*` for the whole domain.
  std::string cell_for(std::span<const Code> codes) const;

 private:
  std::span<const Code> numbers_among(std::span<const Code> codes) const;

  std::vector<std::string> spellings_;
  Code words_ = 0;
  std::vector<double> numbers_;
  std::unordered_map<std::string, Code> codes_;
};

inline constexpr std::string_view suppressed_cell = "*";

}  // namespace ruleveil::records
