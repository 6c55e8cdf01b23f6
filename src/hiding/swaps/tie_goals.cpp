#include "hiding/swaps/tie_goals.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/random.hpp"
#include "hiding/row_classes.hpp"
#include "mining/counting.hpp"

namespace ruleveil::swaps {
namespace {

// All in standard errors.
constexpr double widest_bound = 2.75;  // within that of the ten strongest ties, whichever they are
constexpr double safety = 0.1;
constexpr double leeway = 0.3;  // around a drawn place

constexpr double least_width_in_rows = 1.2;  // so that a whole number of rows lies within
constexpr float least_readiness = 0.05F;
constexpr double outliers_left = 0.7;  // of those that are allowed

// Twelve even draws add up to a normal one closely enough, and to the same on every machine.
double normal_within(double bound, Random& random) {
  constexpr int terms = 12;
  while (true) {
    double sum = -terms / 2.0;
    for (int term = 0; term < terms; ++term) sum += random.uniform();
    if (std::abs(sum) <= bound) return sum;
  }
}

// The other side's share of the rows, in the strata in which the tie is edited.
void set_weights(const TieCounts& counts, std::size_t tie, TieGoal& goal) {
  double total = 0;
  for (Count stratum = 0; stratum < counts.strata(); ++stratum) {
    const TieCounts::Cell& cell = counts.at(tie, stratum);
    if (cell.rows == 0) continue;
    const auto rows = double(cell.rows);
    const double weight = double(cell.both) + cell.by_chance();
    goal.of_first += weight * double(cell.second) / rows;
    goal.of_second += weight * double(cell.first) / rows;
    total += weight;
  }
  if (total == 0) return;
  goal.of_first /= total;
  goal.of_second /= total;
}

bool are_commoner(const TieCounts::Cell& now, const TieCounts::Cell& in_run) {
  const double share = double(now.rows) / double(std::max<Count>(1, in_run.rows));
  return double(now.first) > share * double(in_run.first) && double(now.second) > share * double(in_run.second);
}

// A stratum with ten times the rows that chance gives must lose nine in ten, and one with twice as many only half.
// No basket is empty, so those with no other item cannot show their tie. They go with the strongest stratum.
std::vector<float> hazards_of(const TieCounts& counts, std::size_t tie) {
  std::vector<float> hazards(counts.strata());
  for (Count stratum = 0; stratum < counts.strata(); ++stratum) {
    const TieCounts::Cell& cell = counts.at(tie, stratum);
    if (cell.both > 0) hazards[stratum] = float(std::log((1 + double(cell.both)) / (1 + cell.by_chance())));
  }
  hazards.front() = std::max(least_readiness, std::ranges::max(hazards));
  return hazards;
}

// For the same reason, the baskets with no other item make any two items seem to shun each other. A tie that ended
// near zero would still be strong in the longer baskets, so its place is moved by as much, within its bound.
double place_among_baskets(double place, const TieCounts::Cell& bare, double error, double bound) {
  const double moved = place + (bare.rows > 1 ? (double(bare.both) - bare.by_chance()) / error : 0);
  return std::max(moved, leeway - bound + std::abs(place) / 2);
}

}  // namespace

TieTargets::TieTargets(const Communicator& ranks, const HidingProblem& problem)
    : problem_(problem), erasure_(*problem.erasure), bounds_(erasure_.ties().size()), places_(bounds_.size()) {
  for (const Partition* sent : std::views::reverse(problem.request.sent)) {
    TieCounts run = erasure_.count_in(ranks, *sent);
    if (!sent_runs_.empty()) run += sent_runs_.back();
    sent_runs_.push_back(std::move(run));
  }
  const TieCounts counts = erasure_.count_in(ranks, problem.data.rows);
  KeyTable itemsets;
  for (const TieFamily& family : erasure_.families()) {
    double largest_excess = 0;
    for (std::size_t tie = family.begin; tie < family.end; ++tie) {
      const Rule& sides = erasure_.ties()[tie];
      for (const Itemset& items : {sides.whole(), sides.antecedent, sides.consequent}) itemsets.insert(items);
      const double excess = std::abs(counts.association(tie).excess);
      largest_excess = family.is_open ? double(counts.total(tie).first) : largest_excess + excess;
    }
    rows_to_edit_ += Count(largest_excess);
    draw_places(family);
  }
  itemsets_ = std::move(itemsets.table);
  itemsets_.counts = recount(ranks, problem.data.rows, itemsets_);
  normalize(shuffled_);
}

void TieTargets::draw_places(const TieFamily& family) {
  const double bound = std::min(widest_bound, chance_bound(family.size())) - safety;
  std::fill_n(bounds_.begin() + Count(family.begin), family.size(), bound);
  if (!family.is_exposed_in_data) return;
  const Itemset& named = erasure_.ties()[family.begin].antecedent;
  if (family.is_open && named.size() == 1 && problem_.edits == EditKinds::swap &&
      contains(problem_.items_at_stake, named.front())) {
    return shuffled_.push_back(named.front());
  }
  for (std::size_t tie = family.begin; tie < family.end; ++tie) {
    if (family.is_open && std::abs(erasure_.in_data(tie)) < erased_within) continue;
    Random random({problem_.private_key, tie});
    places_[tie] = normal_within(bound - leeway, random);
  }
}

void TieTargets::narrow_bounds(const TieFamily& family, const std::vector<double>& in_errors) {
  std::vector<std::size_t> outliers;
  for (std::size_t tie = family.begin; tie < family.end; ++tie) {
    if (std::abs(in_errors[tie]) > erased_within) outliers.push_back(tie);
  }
  if (std::ssize(outliers) <= family.most_outliers()) return;
  std::ranges::stable_sort(outliers, {}, [&](std::size_t tie) { return std::abs(in_errors[tie]); });
  outliers.resize(outliers.size() - std::size_t(outliers_left * double(family.most_outliers())));
  for (const std::size_t tie : outliers) bounds_[tie] = erased_within - safety;
}

std::vector<TieGoal> TieTargets::goals_for(const TieCounts& counts, const priced::Ledger& ledger) {
  std::vector<TieCounts> runs = sent_runs_;
  for (TieCounts& run : runs) run += counts;
  runs.insert(runs.begin(), counts);
  for (const TieCounts& run : runs) {
    const std::vector<double> in_errors = run.in_errors();
    for (const TieFamily& family : erasure_.families()) narrow_bounds(family, in_errors);
  }
  const ItemsetIndex entries(ledger.itemsets);
  const auto entry_of = [&](const Itemset& items) { return Entry(entries.find(items).value()); };
  std::vector<TieGoal> goals;
  overgrown_.clear();
  for (std::size_t tie = 0; tie < bounds_.size(); ++tie) {
    const Rule& sides = erasure_.ties()[tie];
    const Association now = counts.association(tie);
    constexpr double anywhere = std::numeric_limits<double>::infinity();
    TieGoal goal{entry_of(sides.whole()),
                 entry_of(sides.antecedent),
                 entry_of(sides.consequent),
                 0,
                 0,
                 -anywhere,
                 anywhere,
                 now.error};
    set_weights(counts, tie, goal);
    // A run that these rows cannot bring within its bound is left for the verification to report.
    for (const TieCounts& run : runs) {
      const Association association = run.association(tie);
      const double least = std::max(goal.least, -bounds_[tie] * association.error - association.excess);
      const double most = std::min(goal.most, bounds_[tie] * association.error - association.excess);
      if (most - least < least_width_in_rows) {
        if (most < goal.most && are_commoner(counts.total(tie), run.total(tie))) overgrown_.push_back(tie);
        continue;
      }
      goal.least = least;
      goal.most = most;
    }
    if (const std::optional<double>& place = places_[tie]) {
      double wanted = *place * now.error - now.excess;
      if (problem_.columns.names.empty()) {
        const TieCounts::Cell& bare = counts.at(tie, 0);
        wanted = place_among_baskets(*place, bare, now.error, bounds_[tie]) * now.error - now.excess;
        goal.readiness = hazards_of(counts, tie);
        const float most = goal.readiness.front();
        for (float& share : goal.readiness) share = std::max(least_readiness, share / most);
      }
      const double width = std::min(goal.most - goal.least, std::max(least_width_in_rows, 2 * leeway * now.error));
      goal.least = std::max(goal.least, std::min(wanted - width / 2, goal.most - width));
      goal.most = goal.least + width;
    }
    // Other edits change the totals and so the weights. A long way is gone by halves, or it would be overshot.
    if (const double miss = goal.miss(0); problem_.edits != EditKinds::swap && std::abs(miss) > 1) {
      goal.least += miss * goal.error / 2;
      goal.most += miss * goal.error / 2;
    }
    goals.push_back(std::move(goal));
  }
  return goals;
}

}  // namespace ruleveil::swaps
