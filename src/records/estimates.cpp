#include "records/estimates.hpp"

#include <algorithm>
#include <cmath>

#include "mining/counting.hpp"
#include "mining/levelwise.hpp"

namespace ruleveil::records {

Estimator::Estimator(Communicator ranks, const Database& release, Fraction keep)
    : ranks_(std::move(ranks)), release_(release), model_(ranks_, release, keep) {}

Estimate Estimator::estimate_of(ItemSpan itemset) const { return estimates_[index_.value().find(itemset).value()]; }

bool Estimator::is_possible(ItemSpan itemset) const {
  if (!release_.is_table()) return release_.dictionary.name(itemset.front()) != empty_basket;
  // The candidate's subsets have passed, so only its last two items can share a column.
  const auto& column = release_.columns.of_item;
  return itemset.size() == 1 || column[itemset.back()] != column[itemset[itemset.size() - 2]];
}

// A released bit y gives the unbiased a·y + b for the true one. At step s the first s items have that factor and the
// others still have y, so step 0 is the released count and the last step is the estimate. Since y² = y, each step
// follows from the one before, of this itemset and of the subset without that item.
// Returns the count to show, which exceeds that of no subset.
Count Estimator::append_steps(ItemSpan itemset, Count observed, std::vector<Sums>& steps) const {
  const auto length = Count(itemset.size());
  Count ceiling = release_.rows.total_rows;
  Sums sums{double(observed), double(observed)};
  steps.push_back(sums);
  Itemset subset(itemset.begin() + 1, itemset.end());
  for (Count step = 0; step < length; ++step) {
    Sums lacking{double(release_.rows.total_rows), double(release_.rows.total_rows)};
    if (length > 1) {
      if (step > 0) subset[step - 1] = itemset[step - 1];
      const Count place = index_.value().find(subset).value();
      lacking = steps_[(place - level_begin_) * length + step];
      ceiling = std::min(ceiling, found_.counts[place]);
    }
    const ResponseModel::Chances chances = model_.chances_of(itemset[step]);
    const double slope = 1 / (chances.if_present - chances.if_absent);
    const double offset = -chances.if_absent * slope;
    sums = {slope * sums.plain + offset * lacking.plain,
            slope * (slope + 2 * offset) * sums.squares + offset * offset * lacking.squares};
    steps.push_back(sums);
  }
  return std::llround(std::clamp(sums.plain, 0.0, double(ceiling)));
}

std::vector<Count> Estimator::estimate_level(const std::vector<Itemset>& candidates, Count min_count,
                                             const MiningLimits& limits) {
  const std::vector<Count> observed = count_itemsets(ranks_, release_.rows, candidates);
  std::vector<Count> counts(candidates.size());
  std::vector<Sums> steps;
  for (std::size_t place = 0; place < candidates.size(); ++place) {
    if (!is_possible(candidates[place])) continue;
    const std::size_t earlier_steps = steps.size();
    counts[place] = append_steps(candidates[place], observed[place], steps);
    if (counts[place] < min_count) {
      steps.resize(earlier_steps);
      continue;
    }
    const Sums sums = steps.back();
    estimates_.push_back({sums.plain, std::sqrt(std::max(0.0, sums.squares - sums.plain))});
    limits.check_memory(Count((steps_.size() + steps.capacity()) * sizeof(Sums)));
  }
  steps_ = std::move(steps);
  level_begin_ = found_.size();
  for (std::size_t place = 0; place < candidates.size(); ++place) {
    if (counts[place] >= min_count) found_.append(candidates[place], counts[place]);
  }
  index_.emplace(found_);
  return counts;
}

ItemsetTable Estimator::mine(Count min_count, const MiningLimits& limits) {
  found_ = {};
  estimates_.clear();
  return mine_levelwise(release_.dictionary.size(), min_count, limits, [&](const std::vector<Itemset>& candidates) {
    return estimate_level(candidates, min_count, limits);
  });
}

}  // namespace ruleveil::records
