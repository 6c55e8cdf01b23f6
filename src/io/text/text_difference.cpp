#include "io/text/text_difference.hpp"

#include <algorithm>

namespace ruleveil::text {
namespace {

// Whole runs are compared first, which is much faster than byte by byte.
std::size_t common_start(std::string_view one, std::string_view other) {
  constexpr std::size_t run = 64;
  const std::size_t shorter = std::min(one.size(), other.size());
  std::size_t same = 0;
  while (same + run <= shorter && one.substr(same, run) == other.substr(same, run)) same += run;
  while (same < shorter && one[same] == other[same]) ++same;
  return same;
}

std::size_t bytes_of_first_line(std::string_view text, char line_break) {
  const std::size_t end = text.find(line_break);
  return end == std::string_view::npos ? text.size() : end + 1;
}

}  // namespace

TextDifference::TextDifference(std::string_view source, std::string_view text, char line_break)
    : text_bytes_(std::ssize(text)) {
  while (!text.empty()) {
    Step& step = steps_.emplace_back();
    step.copied = common_start(source, text);
    source.remove_prefix(step.copied);
    text.remove_prefix(step.copied);
    step.skipped = bytes_of_first_line(source, line_break);
    step.added = source.empty() ? text.size() : bytes_of_first_line(text, line_break);
    added_ += text.substr(0, step.added);
    source.remove_prefix(step.skipped);
    text.remove_prefix(step.added);
  }
}

void TextDifference::apply(std::string_view source, std::string& text) const {
  std::string_view added = added_;
  for (const Step& step : steps_) {
    text += source.substr(0, step.copied);
    text += added.substr(0, step.added);
    source = source.substr(step.copied + step.skipped);
    added.remove_prefix(step.added);
  }
}

}  // namespace ruleveil::text
