#include "records/estimates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "mining/counting.hpp"
#include "mining/levelwise.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::records {
namespace {

constexpr std::size_t longest_itemset = 20;  // an estimate has a term for each subset
constexpr Count candidates_per_task = 256;

}  // namespace

Estimator::Estimator(Communicator ranks, const Database& release, Fraction keep)
    : ranks_(std::move(ranks)), release_(release), model_(ranks_, release, keep) {}

// A released bit y gives the unbiased a·y + b for the true one, and a row gives the product f of those over the
// itemset. Since y² = y, both Σf and Σf² expand into the released counts of the subsets. The variance is Σf² − Σf.
Estimate Estimator::estimate_given(ItemSpan itemset, Count observed) const {
  double sum = 0;
  double squares = 0;
  Itemset subset;
  const auto expand = [&](const auto& self, std::size_t place, double weight, double square_weight) -> void {
    if (place == itemset.size()) {
      const Count rows = subset.empty()                    ? release_.rows.total_rows
                         : subset.size() == itemset.size() ? observed
                                                           : index_->count_of(subset);
      sum += weight * double(rows);
      squares += square_weight * double(rows);
      return;
    }
    const ResponseModel::Chances chances = model_.chances_of(itemset[place]);
    const double slope = 1 / (chances.if_present - chances.if_absent);
    const double offset = -chances.if_absent * slope;
    self(self, place + 1, weight * offset, square_weight * offset * offset);
    subset.push_back(itemset[place]);
    self(self, place + 1, weight * slope, square_weight * slope * (slope + 2 * offset));
    subset.pop_back();
  };
  expand(expand, 0, 1, 1);
  return {sum, std::sqrt(std::max(0.0, squares - sum))};
}

Estimate Estimator::estimate_of(ItemSpan itemset) const { return estimate_given(itemset, index_->count_of(itemset)); }

bool Estimator::is_possible(ItemSpan itemset) const {
  if (!release_.is_table()) return release_.dictionary.name(itemset.front()) != empty_basket;
  // The candidate's subsets have passed, so only its last two items can share a column.
  const auto& column = release_.columns.of_item;
  return itemset.size() == 1 || column[itemset.back()] != column[itemset[itemset.size() - 2]];
}

std::vector<Count> Estimator::estimate_level(const std::vector<Itemset>& candidates, Count min_count) {
  if (candidates.front().size() > longest_itemset) {
    throw input_error(fmt::format("counts are estimated for itemsets of up to {0} items; give --max-length {0} or less",
                                  longest_itemset));
  }
  const std::vector<Count> observed = count_itemsets(ranks_, release_.rows, candidates);
  std::vector<Count> counts(candidates.size());
  const auto share = ranks_.share_of(std::ssize(candidates));
  parallel_blocks(share.end - share.begin, candidates_per_task, [&](Count begin, Count end, int) {
    for (Count place = share.begin + begin; place < share.begin + end; ++place) {
      const Itemset& candidate = candidates[place];
      if (!is_possible(candidate)) continue;
      Count count =
          std::min<Count>(std::llround(estimate_given(candidate, observed[place]).count), release_.rows.total_rows);
      for (std::size_t dropped = 0; count >= min_count && candidate.size() > 1 && dropped < candidate.size();
           ++dropped) {
        count = std::min(count, shown_[*index_->find(without(candidate, {&candidate[dropped], 1}))]);
      }
      counts[place] = count;
    }
  });
  ranks_.sum(counts);
  for (std::size_t place = 0; place < candidates.size(); ++place) {
    if (counts[place] < min_count) continue;
    observed_.append(candidates[place], observed[place]);
    shown_.push_back(counts[place]);
  }
  index_.emplace(observed_);
  return counts;
}

ItemsetTable Estimator::mine(Count min_count, const MiningLimits& limits) {
  observed_ = {};
  shown_.clear();
  return mine_levelwise(release_.dictionary.size(), min_count, limits,
                        [&](const std::vector<Itemset>& candidates) { return estimate_level(candidates, min_count); });
}

}  // namespace ruleveil::records
