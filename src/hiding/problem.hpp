#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "core/itemset_table.hpp"
#include "hiding/secret_rules.hpp"
#include "ruleveil/database.hpp"
#include "ruleveil/edit.hpp"
#include "ruleveil/limits.hpp"
#include "ruleveil/thresholds.hpp"

namespace ruleveil {

// Lets a search outlive its process. Loading and offering are collective.
class Checkpoint {
 public:
  virtual ~Checkpoint() = default;
  // The state last saved for this data and these settings, if any.
  virtual std::optional<std::string> load() = 0;
  // Called wherever the search could resume. It saves `state()`, the same on all ranks, when that is due or was
  // asked for; if it was asked for, it then throws an Error with the status `checkpointed`. `state` is collective.
  virtual void offer(const std::function<std::string()>& state) = 0;
  // Whether this rank was asked to stop, so that long work may be dropped for the next offer. Any thread may ask.
  virtual bool is_stop_asked() const = 0;
};

class ErasureBaseline;
struct HidingPlan;

// What a plan must do besides, to satisfy a check that only the caller can make; nothing once it does. The key is
// for its random numbers. Collective.
using FurtherDemands = std::function<std::vector<SecretRule>(const HidingPlan& plan, std::uint64_t key)>;

// What the owner asks for. It is the same on every rank.
struct HidingRequest {
  std::string method = "cuckoo";
  StatedThresholds thresholds;
  Fraction margin = {1, 50};  // unless it is zero, each secret also gets a depth
  bool literal = false;       // the secrets stand for no other rules, and baskets have no hidden columns
  bool erase = false;         // the secrets' associations are to be what chance gives
  MiningLimits limits;
  std::vector<RulePattern> secrets;
  std::vector<RulePattern> keep;   // rules that must still hold
  Itemset frozen;                  // items that must not be edited
  std::optional<EditKinds> edits;  // by default `swap` in columns and for erasing, and otherwise `remove`
  // If given, a key for each of this rank's rows. Only rows with the same key swap items.
  std::optional<std::vector<std::uint64_t>> within;
  // Releases of other rows that the recipient has, the oldest first. They are held to the secrets together with these
  // rows, and they number the items as the data does.
  std::vector<const Partition*> sent;
  std::optional<std::uint64_t> lasting_key;  // see Criteria
  std::vector<SecretRule> first_demands;     // asked for besides the secrets' own, with their counts in the data
  std::optional<Columns> columns;            // the columns to respect, if they were found in more rows than these
  // If given, each item's part, below 32. A row keeps an item of each part that it has one of, and gains none of
  // another.
  std::vector<std::uint32_t> part_of_item;
  std::uint64_t seed = 1;
  std::optional<double> effort;  // 1 by default
  std::optional<double> time_limit_seconds;
  std::map<std::string, std::string> tuning;  // settings of one method, from `--set NAME=VALUE`
  Checkpoint* checkpoint = nullptr;
  FurtherDemands further_demands;
  // When a method that cannot honour a time limit gives up, by each rank's own clock.
  std::optional<std::chrono::steady_clock::time_point> deadline;
};

// What a method is given.
struct HidingProblem {
  const HidingRequest& request;
  const Database& data;
  const ItemsetIndex& frequent;          // the data's frequent itemsets
  Thresholds stated;                     // side effects are counted at these
  std::span<const RulePattern> secrets;  // the request's, with their cover
  std::vector<SecretRule> sensitive;     // the rules that are exposed or could come to be; sorted
  Itemset items_at_stake;                // editing these can hide them all
  EditKinds edits = EditKinds::remove;
  Columns columns;                // see columns_to_respect
  std::uint64_t private_key = 0;  // from the seed and the data, for choices that a recipient must not repeat
  std::chrono::steady_clock::time_point started;  // when the time limit began to run
  const ErasureBaseline* erasure = nullptr;       // if the secrets are to be erased; no rules are then `sensitive`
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
  Unknowns unknowns = Unknowns::are_doubtful;

  // A copy of this rank's rows as the plan leaves them.
  Partition rows_after(const Partition& rows) const;
};

}  // namespace ruleveil
