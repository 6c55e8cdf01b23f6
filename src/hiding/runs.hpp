#pragma once

#include "hiding/problem.hpp"

// A recipient can add deliveries together, or take an older growing file from a newer one, and so mine any run of
// consecutive deliveries. Each run has the thresholds for its own number of rows. Every call is collective.
namespace ruleveil {

// The rows that each delivery added, the oldest first. They all number their items by one dictionary.
using Deliveries = std::vector<const Partition*>;

struct ExposedRun {
  std::size_t first = 0;  // places among the deliveries
  std::size_t last = 0;
  std::vector<Count> lines;  // of the secrets
};

enum class Runs { all, ending_with_last };

// The runs in which a secret is exposed: it holds, lies within the margin or, if the criteria have a depth key, falls
// short of the least depth. Given `erasure`, it is exposed where it is not erased. Each line comes once, with the
// shortest such run.
std::vector<ExposedRun> find_exposed_runs(const Communicator& ranks, const Dictionary& names,
                                          const Deliveries& deliveries, const Criteria& criteria,
                                          const ErasureBaseline* erasure, Runs runs);

// What the secrets ask of new rows, for their own sake and for that of every run that ends with them. Both calls
// throw a hiding_error if the rows are too few for that.
struct RunDemands {
  const Communicator& ranks;
  const Deliveries& sent;
  const Database& new_rows;  // unedited
  const Criteria& criteria;
  // A secret that covers more rules than this in the new rows is made rare there, which hides them all.
  Count most_rules_of_secret = std::numeric_limits<Count>::max();

  std::vector<SecretRule> at_first() const;
  // Those for the next try, if a plan's insertions exposed other rules; otherwise none.
  std::vector<SecretRule> after(const HidingPlan& plan) const;
};

Error too_few_rows_error(Count new_rows, const std::vector<Count>& lines);

}  // namespace ruleveil
