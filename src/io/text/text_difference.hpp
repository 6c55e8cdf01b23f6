#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ruleveil/itemset.hpp"

namespace ruleveil::text {

// What turns a source into a text. It is small if they have the same lines in the same places, but for a few.
class TextDifference {
 public:
  TextDifference() = default;
  TextDifference(std::string_view source, std::string_view text, char line_break);

  // Appends the text, given the same source again.
  void apply(std::string_view source, std::string& text) const;
  Count text_bytes() const { return text_bytes_; }
  Count memory_bytes() const { return Count(steps_.size() * sizeof(Step) + added_.size()); }

 private:
  // In bytes, and in this order.
  struct Step {
    std::size_t copied = 0;
    std::size_t skipped = 0;
    std::size_t added = 0;
  };

  std::vector<Step> steps_;
  std::string added_;
  Count text_bytes_ = 0;
};

}  // namespace ruleveil::text
