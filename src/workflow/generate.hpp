#pragma once

#include "parallel/runtime.hpp"
#include "synthetic/baskets.hpp"

namespace ruleveil {

struct GenerateJob {
  BasketRecipe recipe;
  std::vector<std::string> outputs;
};

// Generates the baskets and publishes them in each output. Collective.
void run_generate(Runtime& runtime, const GenerateJob& job);

}  // namespace ruleveil
