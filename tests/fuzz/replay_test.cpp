#include <filesystem>
#include <fstream>
#include <sstream>

#include "fuzz/targets.hpp"
#include "support/catch.hpp"

namespace ruleveil::fuzz {

TEST_CASE("every kept input is accepted or refused, as its name says, and breaks no property") {
  for (const Target& target : targets()) {
    Count accepted = 0;
    for (const auto& file : std::filesystem::directory_iterator(std::filesystem::path(FUZZ_INPUTS) / target.name)) {
      INFO(file.path());
      const bool is_sound = !file.path().filename().string().starts_with("refused");
      CHECK(accepts(target, (std::stringstream() << std::ifstream(file.path()).rdbuf()).str()) == is_sound);
      accepted += Count(is_sound);
    }
    INFO(target.name);
    CHECK(accepted > 0);
  }
}

}  // namespace ruleveil::fuzz
