#pragma once

#include "parallel/communicator.hpp"
#include "ruleveil/database.hpp"

// Market baskets with planted patterns, in the style of the IBM Quest generator (Agrawal and Srikant, 1994).
namespace ruleveil {

struct BasketRecipe {
  Count rows = 0;
  Count items = 0;  // named 1, 2, 3 and so on
  double mean_length = 0;
  Count patterns = 2000;
  double mean_pattern_length = 4;
  std::uint64_t seed = 1;
};

// This rank's share of the rows. A row depends only on its number and on the rest of the recipe, so fewer rows are a
// prefix of more. Refuses a recipe that is out of range. Collective.
Database generate_baskets(const Communicator& ranks, const BasketRecipe& recipe);

}  // namespace ruleveil
