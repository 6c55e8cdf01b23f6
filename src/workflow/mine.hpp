#pragma once

#include "io/read_options.hpp"
#include "workflow/listing.hpp"

namespace ruleveil {

struct MineJob {
  std::vector<std::string> inputs;
  ReadOptions reading;
  ListSettings listing;
  std::string withheld_rules;          // a path, or empty
  std::optional<Fraction> randomized;  // of a randomised release: the probability that a cell was kept
};

// Lists the itemsets or rules of a database. Collective.
void run_mine(Runtime& runtime, const MineJob& job, const Screen& screen);

}  // namespace ruleveil
