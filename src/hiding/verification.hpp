#pragma once

#include "core/itemset_table.hpp"
#include "hiding/impact_baseline.hpp"
#include "hiding/secret_rules.hpp"
#include "parallel/runtime.hpp"
#include "ruleveil/database.hpp"

// Judges a release by mining it, whoever made it. The two databases may differ in their dictionaries, their
// partitioning and their number of rows; each has the thresholds for its own size. In a release with unknown cells, a
// rule holds when it is certain. Every call is collective.
namespace ruleveil {

class ErasureBaseline;

// All that verification needs of the data, so that its rows may be edited or freed before the release is mined.
class Baseline {
 public:
  Baseline(Runtime& runtime, const Database& data, Criteria criteria);
  Baseline(const Baseline&) = delete;
  Baseline& operator=(const Baseline&) = delete;

  // Those given, with each secret sparing the rules to keep that would tell it.
  const Criteria& criteria() const { return criteria_; }
  const ItemsetIndex& frequent() const { return frequent_; }
  // As find_secret_rules gives them for the data.
  const std::vector<SecretRule>& secret_rules() const { return secret_rules_; }
  // Null unless the secrets are to be erased. There are then no secret rules.
  const ErasureBaseline* erasure() const { return erasure_.get(); }
  bool has_rule_to_hide() const;
  // Gives the secrets the depths of another key.
  void draw_depths(const Communicator& ranks, const Database& data, std::uint64_t key);

  // The lines of the rules to keep that tell a secret, and are let stand.
  std::vector<Count> spared_keeps() const;
  // The lines that name no rule which holds in the data at the stated thresholds, or no tie to erase.
  std::vector<Count> idle_secrets() const;
  std::vector<Count> idle_keeps() const;

  // `changes` goes into the verdict as it is.
  Verdict judge(Runtime& runtime, const Database& release, RowChanges changes,
                Unknowns unknowns = Unknowns::are_doubtful) const;

 private:
  Criteria criteria_;
  Dictionary dictionary_;
  Count rows_;
  Count occurrences_;
  Thresholds stated_;
  ItemsetTable table_;
  ItemsetIndex frequent_;
  std::vector<SecretRule> secret_rules_;
  std::vector<PatternFate> keep_;  // with the counts before
  ImpactMeter impact_meter_;
  std::shared_ptr<const ErasureBaseline> erasure_;
};

// Both steps, for databases that are in memory together.
Verdict verify_release(Runtime& runtime, const Database& data, const Database& release, const Criteria& criteria);

}  // namespace ruleveil
