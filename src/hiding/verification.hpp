#pragma once

#include "core/itemset_table.hpp"
#include "hiding/verdict.hpp"
#include "parallel/runtime.hpp"
#include "ruleveil/database.hpp"

// Judges a release by mining it, whoever made it. The two databases may differ in their dictionaries, their
// partitioning and their number of rows; each has the thresholds for its own size. In a release with unknown cells, a
// rule holds when it is certain. Every call is collective.
namespace ruleveil {

// All that verification needs of the data, so that its rows may be edited or freed before the release is mined.
class Baseline {
 public:
  Baseline(Runtime& runtime, const Database& data, Criteria criteria);
  Baseline(const Baseline&) = delete;
  Baseline& operator=(const Baseline&) = delete;

  // The data's itemsets, down to the least count of the lowered thresholds.
  const ItemsetIndex& frequent() const { return frequent_; }
  // The items of the sensitive rules that hold in the data under those thresholds.
  Itemset items_at_stake() const;
  bool has_rule_to_hide() const { return !items_at_stake().empty(); }
  // The lines that name no rule which holds in the data at the stated thresholds.
  std::vector<Count> idle_secrets() const;
  std::vector<Count> idle_keeps() const;

  // `changes` goes into the verdict as it is.
  Verdict judge(Runtime& runtime, const Database& release, RowChanges changes) const;

 private:
  Criteria criteria_;
  Dictionary dictionary_;
  Count rows_;
  Count occurrences_;
  Thresholds stated_;
  ItemsetTable table_;
  ItemsetIndex frequent_;
  std::vector<PatternFate> secrets_;  // with the counts before
  std::vector<PatternFate> keep_;
};

// Both steps, for databases that are in memory together.
Verdict verify_release(Runtime& runtime, const Database& data, const Database& release, const Criteria& criteria);

}  // namespace ruleveil
