#include "io/text/text_difference.hpp"

#include "core/random.hpp"
#include "support/catch.hpp"

namespace ruleveil::test {
namespace {

std::string random_lines(Random& random, std::uint64_t most_bytes) {
  std::string lines(random.below(most_bytes + 1), ' ');
  for (char& byte : lines) byte = "aaab\n"[random.below(5)];
  return lines;
}

}  // namespace

TEST_CASE("a difference gives the text back, whatever the source") {
  Random random{1};
  for (int trial = 0; trial < 500; ++trial) {
    const std::string source = random_lines(random, trial % 5 == 0 ? 3 : 300);
    std::string changed = source;
    for (auto changes = random.below(4); changes > 0; --changes)
      changed.replace(random.below(changed.size() + 1), random.below(8), random_lines(random, 8));
    const text::TextDifference difference(source, changed, '\n');
    std::string restored = "before";
    difference.apply(source, restored);
    REQUIRE(restored == "before" + changed);
    REQUIRE(difference.text_bytes() == std::ssize(changed));
  }
}

TEST_CASE("a difference holds little more than the lines that changed") {
  const char line_break = GENERATE('\n', '\r');
  std::string source;
  std::string changed;
  for (int line = 0; line < 1000; ++line) {
    source += "bread milk tea " + std::to_string(line) + line_break;
    changed += (line % 250 == 7 ? "bread tea " : "bread milk tea ") + std::to_string(line) + line_break;
  }
  CHECK(text::TextDifference(source, changed, line_break).memory_bytes() < 200);
  CHECK(text::TextDifference("", changed, line_break).memory_bytes() < std::ssize(changed) + 50);
}

}  // namespace ruleveil::test
