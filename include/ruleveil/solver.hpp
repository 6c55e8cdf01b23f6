#pragma once

#include <mpi.h>

#include <memory>

#include "ruleveil/database.hpp"
#include "ruleveil/error.hpp"
#include "ruleveil/progress.hpp"
#include "ruleveil/thresholds.hpp"

// The main job for a program that has its own communicator and its rows in memory.
namespace ruleveil {

struct MinedRule {
  Rule rule;
  RuleCounts counts;
};

struct HidingOptions {
  std::string method = "cuckoo";
  Fraction margin = {1, 50};
  std::uint64_t seed = 1;
};

// What mining a release afresh showed.
struct Findings {
  Count rules = 0;    // that hold in the data
  Count visible = 0;  // secrets that hold in the release
  Count lost = 0;
  Count ghost = 0;
  Count removed = 0;
  Count added = 0;
  Count rows_changed = 0;
};

struct Release {
  Database database;
  Findings findings;
};

// Every call is collective, and all but the rows must be the same on every rank. Bad input throws the same Error on
// all ranks. A solver must end before MPI does.
class Solver {
 public:
  // Talks only on a private duplicate of `ranks`. The listener, if any, must outlive the solver.
  explicit Solver(MPI_Comm ranks, Progress* listener = nullptr);
  ~Solver();

  // A database whose rows are those of all ranks, in rank order: as item names, or as positions in a dictionary.
  Database adopt(const std::vector<std::vector<std::string>>& own_rows);
  Database adopt(Dictionary dictionary, Partition own_rows);

  // Every rule that holds, in the same order on all ranks.
  std::vector<MinedRule> mine(const Database& data, const StatedThresholds& thresholds);

  // A verified release. Throws an Error with the status `rule_visible` if a secret cannot be hidden.
  Release hide(const Database& data, const StatedThresholds& thresholds, const std::vector<Rule>& secrets,
               const HidingOptions& options = {});

  // Judges any release. The secrets are in the data's items.
  Findings verify(const Database& data, const Database& release, const StatedThresholds& thresholds,
                  const std::vector<Rule>& secrets);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ruleveil
