#include "records/domain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/spelling.hpp"
#include "io/text/encoding.hpp"

namespace ruleveil::records {
namespace {

// Bars part the members of a set, since commas would put most cells in quotes.
std::string member_text(const std::string& spelling) {
  if (spelling.empty()) return "?";
  return spelling.find_first_of("|\"") == std::string::npos ? spelling : in_quotes(spelling);
}

}  // namespace

Domain::Domain(const std::vector<std::string>& texts, const ReadNumber& read_number, bool fold_case) {
  struct Number {
    double value = 0;
    const std::string* text = nullptr;
  };
  std::unordered_map<std::string, Code> words;
  std::vector<Number> numbers;
  for (const std::string& text : texts) {
    if (const auto value = read_number(text)) {
      numbers.push_back({*value, &text});
    } else {
      const auto word = words.try_emplace(fold_case ? text::folded(text) : text, size());
      if (word.second) spellings_.push_back(text);
      codes_[text] = word.first->second;
    }
  }
  words_ = size();
  std::ranges::stable_sort(numbers, {}, &Number::value);
  for (const Number& number : numbers) {
    if (numbers_.empty() || numbers_.back() != number.value) {
      numbers_.push_back(number.value);
      spellings_.push_back(*number.text);
    }
    codes_[*number.text] = size() - 1;
  }
}

std::span<const Code> Domain::numbers_among(std::span<const Code> codes) const {
  return {std::ranges::lower_bound(codes, words_), codes.end()};
}

double Domain::width_of(std::span<const Code> codes) const {
  if (codes.size() == 1) return 0;
  const std::span<const Code> numbers = numbers_among(codes);
  auto covered = double(codes.size() - numbers.size() + (numbers.empty() ? 0 : 1));
  if (numbers.size() > 1) {
    const double range = numbers_[numbers.back() - words_] - numbers_[numbers.front() - words_];
    covered += range / (numbers_.back() - numbers_.front()) * double(numbers_.size() - 1);
  }
  return (covered - 1) / double(size() - 1);
}

std::string Domain::cell_for(std::span<const Code> codes) const {
  if (codes.size() == 1) return spellings_[codes.front()];
  const std::span<const Code> numbers = numbers_among(codes);
  const std::span<const Code> words = codes.first(codes.size() - numbers.size());
  const std::size_t covered = words.size() + (numbers.empty() ? 0 : numbers.back() - numbers.front() + 1);
  if (covered == size()) return std::string(suppressed_cell);

  std::vector<std::string> parts;
  for (const Code word : words) parts.push_back(member_text(spellings_[word]));
  if (numbers.size() == 1) parts.push_back(member_text(spellings_[numbers.front()]));
  if (numbers.size() > 1)
    parts.push_back(fmt::format("[{}..{}]", spellings_[numbers.front()], spellings_[numbers.back()]));
  return words.empty() ? parts.front() : fmt::format("{{{}}}", fmt::join(parts, "|"));
}

}  // namespace ruleveil::records
