#pragma once

#include "io/read_options.hpp"
#include "workflow/listing.hpp"

namespace ruleveil {

struct MineJob {
  std::vector<std::string> inputs;
  ReadOptions reading;
  ListSettings listing;
  std::string withheld_rules;  // a path, or empty
};

// Lists the itemsets or rules of a database. Collective.
void run_mine(Runtime& runtime, const MineJob& job, const Screen& screen);

}  // namespace ruleveil
