#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "core/itemset_table.hpp"
#include "mining/limits.hpp"
#include "ruleveil/database.hpp"
#include "ruleveil/edit.hpp"
#include "ruleveil/thresholds.hpp"

namespace ruleveil {

enum class EditKinds { remove, replace, both };

// Lets a search outlive its process. Every call is collective.
class Checkpoint {
 public:
  virtual ~Checkpoint() = default;
  // The state last saved for this data and these settings, if any.
  virtual std::optional<std::string> load() = 0;
  // Called wherever the search could resume. It saves `state()`, the same on all ranks, when that is due or was
  // asked for; if it was asked for, it then throws an Error with the status `checkpointed`.
  virtual void offer(const std::function<std::string()>& state) = 0;
};

// What the owner asks for. It is the same on every rank.
struct HidingRequest {
  std::string method = "cuckoo";
  StatedThresholds thresholds;
  Fraction margin = {1, 50};
  MiningLimits limits;
  std::vector<RulePattern> secrets;
  std::vector<RulePattern> keep;   // rules that must still hold
  Itemset frozen;                  // items that must not be edited
  std::optional<EditKinds> edits;  // by default `replace` for a table, and otherwise `remove`
  std::uint64_t seed = 1;
  std::optional<double> effort;  // 1 by default
  std::optional<double> time_limit_seconds;
  std::map<std::string, std::string> tuning;  // settings of one method, from `--set NAME=VALUE`
  Checkpoint* checkpoint = nullptr;
  // When a method that cannot honour a time limit gives up, by each rank's own clock.
  std::optional<std::chrono::steady_clock::time_point> deadline;
};

// What a method is given.
struct HidingProblem {
  const HidingRequest& request;
  const Database& data;
  const ItemsetIndex& frequent;  // the data's itemsets, down to lowered.least_count()
  Thresholds stated;             // side effects are counted at these
  Thresholds lowered;            // no sensitive rule may hold at these
  std::vector<Rule> sensitive;   // the exact secrets, holding or not, and the rules that a pattern matches; sorted
  EditKinds edits = EditKinds::remove;
};

struct ConvergencePoint {
  Count generation = 0;
  Count side_effects = 0;
  Count edits = 0;
};

// What a method has to say about its run, for the report. It is the same on every rank.
struct MethodAccount {
  std::vector<ConvergencePoint> convergence;
  std::vector<std::string> objectives;  // the names of the front's coordinates
  std::vector<std::vector<double>> pareto_front;
  std::optional<bool> proved_optimal;
  std::vector<std::string> notes;  // never naming a secret
};

// What a method returns: edits of this rank's rows or, where rows do not map one to one, a whole new database.
struct HidingPlan {
  std::vector<Edit> edits;
  std::optional<Database> rebuilt;
  MethodAccount account;

  // A copy of this rank's rows as the plan leaves them.
  Partition rows_after(const Partition& rows) const;
};

}  // namespace ruleveil
