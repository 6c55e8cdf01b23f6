#pragma once

#include <mpi.h>

#include <map>
#include <memory>

#include "ruleveil/database.hpp"
#include "ruleveil/edit.hpp"
#include "ruleveil/error.hpp"
#include "ruleveil/progress.hpp"
#include "ruleveil/thresholds.hpp"
#include "ruleveil/verdict.hpp"

// The main job for a program that has its rows in memory, in one process or on a communicator of its own.
namespace ruleveil {

struct MinedRule {
  Rule rule;
  RuleCounts counts;
};

// The options of `ruleveil hide`, under the same names. Errors name them so too.
struct HidingOptions {
  std::string method = "cuckoo";
  Fraction margin = {1, 50};  // unless it is zero, each secret also gets a depth of its own
  std::uint64_t seed = 1;
  bool literal = false;               // the secrets stand for no other rules, and baskets have no hidden columns
  std::vector<RulePattern> patterns;  // further secrets, which may have a `*`
  std::vector<RulePattern> keep;
  Itemset freeze;
  std::optional<EditKinds> edits;
  std::optional<double> effort;
  std::optional<double> time_limit;  // in seconds
  std::map<std::string, std::string> set;
  MiningLimits limits;
  Count examples = 0;  // how many lost, ghost and kept rules the verdict lists, of each
  bool erase = false;
  // If given, a key for each of this rank's rows. Only rows with the same key swap items.
  std::optional<std::vector<std::uint64_t>> within;
};

// The options of `ruleveil verify`.
struct VerifyOptions {
  Fraction margin;
  bool literal = false;
  std::vector<RulePattern> patterns;
  std::vector<RulePattern> keep;
  MiningLimits limits;
  Count examples = 0;
  bool erase = false;
};

// What mining a release afresh showed: the main figures, and the whole verdict.
struct Findings {
  Count rules = 0;    // that hold in the data
  Count visible = 0;  // sensitive rules that hold in the release
  Count lost = 0;
  Count ghost = 0;
  Count removed = 0;
  Count added = 0;
  Count rows_changed = 0;
  Verdict verdict;
};

struct Release {
  Database database;
  Findings findings;
  std::vector<Edit> edits;  // of this rank's rows; none if the method makes the rows anew
  std::vector<std::string> notes;
};

// Every call is collective, and all but the rows must be the same on every rank. Bad input throws the same Error on
// all ranks. A solver must end before MPI does.
class Solver {
 public:
  // Talks only on a private duplicate of `ranks`. The listener, if any, must outlive the solver.
  explicit Solver(MPI_Comm ranks, Progress* listener = nullptr);
  // For one process, which need never start MPI.
  explicit Solver(Progress* listener = nullptr);
  ~Solver();

  // A database whose rows are those of all ranks, in rank order: as item names, or as positions in a dictionary.
  Database adopt(const std::vector<std::vector<std::string>>& own_rows);
  Database adopt(Dictionary dictionary, Partition own_rows);

  // Every rule that holds, in the same order on all ranks.
  std::vector<MinedRule> mine(const Database& data, const StatedThresholds& thresholds,
                              const MiningLimits& limits = {});

  // A verified release. Throws an Error with the status `rule_visible` if a secret cannot be hidden.
  Release hide(const Database& data, const StatedThresholds& thresholds, const std::vector<Rule>& secrets,
               const HidingOptions& options = {});

  // Judges any release. The secrets are in the data's items.
  Findings verify(const Database& data, const Database& release, const StatedThresholds& thresholds,
                  const std::vector<Rule>& secrets, const VerifyOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ruleveil
