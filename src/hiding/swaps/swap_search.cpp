#include "hiding/swaps/swap_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "hiding/lines.hpp"
#include "hiding/priced/clashes.hpp"
#include "hiding/swaps/random_edits.hpp"
#include "hiding/swaps/swap_islands.hpp"

// The search goes in rounds. Each counts exactly what is still owed, and pays it in a pool of rows or, while the debts
// are large, in many pools at once.
namespace ruleveil::swaps {
namespace {

constexpr int most_rounds = 48;
constexpr int most_stalls = 4;
constexpr int most_thinnings = 40;
constexpr double share_of_thinning = 0.05;
constexpr double least_gain = 0.1;   // of the debt, in a round that has not stalled
constexpr double near_enough = 0.1;  // to a tie's drawn place, in standard errors
constexpr Count most_items_of_pool = 4'000'000;
constexpr Count pools_of_sample = 4;        // the pools that are edited at once are so much smaller than a sample
constexpr Count rows_of_sampled_swap = 64;  // a sample settles debts of up to one swap in so many of its rows
constexpr double time_before_replacing = 0.7;
constexpr double depth_of_ledger = 0.85;

// What is still owed.
struct Debts {
  std::vector<Entry> wholes;  // of the goals that are not met
  double rows = 0;            // of the largest goal
  double total = 0;           // in rows or squared standard errors; only for comparing rounds
  bool is_sound = true;       // whether the rows would do as a release
  bool is_settled = true;     // whether another round would be of no use
};

class Rounds {
 public:
  Rounds(priced::SearchControl& control, const HidingProblem& problem, const priced::SearchSettings& settings,
         const std::vector<Rule>& kept)
      : control_(control),
        ranks_(control.ranks()),
        problem_(problem),
        settings_(settings),
        may_give_up_(priced::may_replace(problem.request)),
        editable_(ranks_, problem, problem.edits),
        policy_(problem, editable_),
        targets_(problem.erasure == nullptr ? std::nullopt : std::optional<TieTargets>(std::in_place, ranks_, problem)),
        ledger_(make_ledger(ranks_, problem, editable_, kept, settings, room(), [&] { between_steps(); })),
        rows_(ranks_, problem, ledger_) {
    const Count rows = problem.data.rows.total_rows;
    const Count length = 1 + ranks_.sum(std::ssize(problem.data.rows.items)) / std::max<Count>(1, rows);
    sample_rows_ = std::min(settings.pool, 1 + most_items_of_pool / length);
    pools_ = rows <= sample_rows_ ? 1 : 1 + pools_of_sample * rows / sample_rows_;
  }

  HidingPlan run(Breeding breed) {
    if (targets_ && !targets_->items_to_shuffle().empty()) {
      rows_.edit_in_pools(pools_, problem_.private_key, [&](const RowPool& pool, std::uint64_t key) {
        return shuffle_items(pool, policy_, targets_->items_to_shuffle(), key);
      });
    }
    Debts debts = pay_debts(breed);
    for (int pass = 0; pass < most_thinnings && debts.is_sound && thin_overgrown_ties(pass); ++pass)
      debts = pay_debts(breed);
    if (!debts.is_sound) throw failure();
    const auto is_kept = [&](priced::TrackedRule rule) {
      return ledger_.stated.holds({rows_.counts()[rule.whole], rows_.counts()[rule.antecedent]});
    };
    if (!std::ranges::all_of(ledger_.kept, is_kept))
      throw priced::broken_keeps_error(problem_, ledger_, rows_.counts());
    return {.edits = rows_.all_edits(problem_.edits == EditKinds::swap), .account = account()};
  }

 private:
  Debts pay_debts(Breeding breed) {
    const double share_of_time = may_give_up_ ? time_before_replacing : 1;
    Debts debts = count_debts();
    bool pays_in_bulk = pools_ > 1;
    for (int round = 0, stalls = 0; round < most_rounds && !debts.is_settled && stalls < most_stalls; ++round) {
      const std::uint64_t key = hash_with(problem_.private_key, round);
      pays_in_bulk = pays_in_bulk && debts.rows > double(std::max(2 * pools_, sample_rows_ / rows_of_sampled_swap));
      if (pays_in_bulk) {
        pay_in_bulk(key);
      } else {
        pay_in_sample(debts, {breed, problem_.request.effort.value_or(1), share_of_time}, key);
      }
      const double before = std::exchange(debts, count_debts()).total;
      const bool is_slow = !pays_in_bulk && debts.total > before / 2;
      if (may_give_up_ && !debts.is_sound && (control_.seconds_left() <= 0 || is_slow)) break;
      if (debts.total < (1 - least_gain) * before) continue;
      // The round has stalled.
      if (pays_in_bulk) {
        pays_in_bulk = false;
      } else if (debts.is_sound) {
        break;
      } else if (++stalls == 1 && targets_) {
        targets_->forget_places();
        debts = count_debts();
      }
    }
    return debts;
  }

  // Only lower totals can erase such a tie. False if there is none, or if nothing may be removed.
  bool thin_overgrown_ties(int pass) {
    Itemset items;
    for (const std::size_t tie : targets_ ? targets_->overgrown_ties() : std::span<const std::size_t>()) {
      items = united(items, problem_.erasure->ties()[tie].whole());
    }
    std::erase_if(items, [&](Item item) { return !policy_.may_edit(item) || !policy_.is_removed(item); });
    if (items.empty()) return false;
    rows_.edit_in_pools(pools_, hash_with(~problem_.private_key, pass), [&](const RowPool& pool, std::uint64_t key) {
      return thin_items(pool, policy_, items, share_of_thinning, key);
    });
    return true;
  }

  // A ledger that takes much of the time limit leaves too little for a second search.
  void between_steps() {
    control_.offer_checkpoint();
    const std::optional<double>& limit = problem_.request.time_limit_seconds;
    if (may_give_up_ && limit && control_.seconds_left() < time_before_replacing * *limit)
      throw priced::no_plan_error(problem_, {});
  }

  priced::Room room() const {
    return {.depth = depth_of_ledger,
            .further_rows = targets_ ? targets_->rows_to_edit() : 0,
            .watched = targets_ ? &targets_->itemsets() : nullptr};
  }

  SwapSpace space_of(const RowPool& pool, const PoolIndex& index, Count weight) const {
    return {problem_, settings_, ledger_, policy_, rows_.counts(), ties_, pool, index, weight};
  }

  Debts count_debts() {
    Debts debts;
    const auto add = [&](Entry whole, double rows, double weight) {
      if (rows <= 0) return;
      debts.wholes.push_back(whole);
      debts.rows = std::max(debts.rows, rows);
      debts.total += weight;
    };
    for (const priced::TrackedSecret& secret : ledger_.secrets) {
      const RuleCounts counts{rows_.counts()[secret.rule.whole], rows_.counts()[secret.rule.antecedent]};
      const auto owed = double(secret.demand.rows_owed(counts));
      add(secret.rule.whole, owed, owed);
    }
    debts.is_sound = debts.is_settled = debts.wholes.empty();
    if (!targets_) return debts;

    const ErasureBaseline& erasure = *problem_.erasure;
    const TieCounts counts =
        erasure.count_in(ranks_, problem_.data.rows.size(), [&](Count row) { return rows_.rows()[row]; });
    ties_ = targets_->goals_for(counts, ledger_);
    for (const TieGoal& tie : ties_) {
      const double miss = std::abs(tie.miss(0));
      add(tie.whole, miss * tie.error, miss * miss);
      debts.is_settled = debts.is_settled && miss < near_enough;
    }
    const std::vector<double> in_errors = counts.in_errors();
    unerased_.clear();
    for (const TieFamily& family : erasure.families()) {
      if (!erasure.exposed_ties(family, in_errors).empty()) unerased_.insert(family.line);
    }
    debts.is_sound = unerased_.empty();
    debts.is_settled = debts.is_settled && debts.is_sound;
    return debts;
  }

  void pay_in_bulk(std::uint64_t key) {
    rows_.edit_in_pools(pools_, key, [&](const RowPool& pool, std::uint64_t own_key) {
      const PoolIndex index(pool, policy_, own_key);
      return decode_pool(control_, space_of(pool, index, pools_), own_key);
    });
    control_.offer_checkpoint();
  }

  // Half of a sample is any rows, as partners. The rest hold the itemsets that are to be edited, however rare.
  RowPool sample_for(const Debts& debts, std::uint64_t key) const {
    if (pools_ == 1) return rows_.gather([](Count, ItemSpan) { return true; });
    std::set<Entry> wanted(debts.wholes.begin(), debts.wholes.end());
    const ItemsetIndex entries(ledger_.itemsets);
    for (const Entry whole : targets_ ? debts.wholes : std::vector<Entry>()) {
      for (const Item& item : ledger_[whole]) {
        if (const auto entry = entries.find({&item, 1})) wanted.insert(Entry(*entry));
      }
    }
    ItemsetTable itemsets;
    for (const Entry entry : wanted) itemsets.append(ledger_[entry], rows_.counts()[entry]);
    const priced::SubsetTrie trie(itemsets);
    const double half = double(sample_rows_) / 2;
    return rows_.gather([&](Count number, ItemSpan items) {
      const double draw = Random({key, std::uint64_t(number)}).uniform();
      if (draw * double(problem_.data.rows.total_rows) < half) return true;
      thread_local std::vector<Entry> held;
      held.clear();
      trie.find_within(items, held);
      return std::ranges::any_of(
          held, [&](Entry place) { return draw * double(itemsets.counts[place]) * double(itemsets.size()) < half; });
    });
  }

  // Later samples only correct what the first left, which is too little to be worth a search.
  void pay_in_sample(const Debts& debts, priced::PoolSearch search, std::uint64_t key) {
    const RowPool pool = sample_for(debts, key);
    const PoolIndex index(pool, policy_, key);
    const SwapOutcome outcome =
        search_swaps(control_, space_of(pool, index, 1), {search, !first_outcome_, may_give_up_});
    rows_.edit(outcome.edits);
    last_resorts_ += outcome.last_resorts;
    stuck_on_ = outcome.stuck_on;
    if (!first_outcome_) first_outcome_ = SwapOutcome{.convergence = outcome.convergence, .ran_over = outcome.ran_over};
  }

  Error failure() const {
    if (!targets_) return priced::no_plan_error(problem_, stuck_on_);
    const HidingRequest& request = problem_.request;
    return hiding_error(fmt::format(
        "no allowed edits can erase the secrets on {}; {}{}{}or hide them without --erase",
        line_list({unerased_.begin(), unerased_.end()}), request.frozen.empty() ? "" : "take items off --freeze, ",
        problem_.data.is_table() ? "--ignore or --bin the columns that have many values, " : "",
        problem_.edits == EditKinds::swap ? "swap --within fewer groups, allow --edits both, "
                                          : "allow --edits swap, "));
  }

  MethodAccount account() const {
    MethodAccount result;
    if (first_outcome_) result.convergence = first_outcome_->convergence;
    priced::add_search_notes(ledger_.is_sample, first_outcome_ && first_outcome_->ran_over, result);
    if (last_resorts_ > 0)
      result.notes.emplace_back(
          "swaps could not hide every secret, so some cells were replaced, and their totals moved");
    return result;
  }

  priced::SearchControl& control_;
  const Communicator& ranks_;
  const HidingProblem& problem_;
  const priced::SearchSettings& settings_;
  const bool may_give_up_;
  const priced::EditableItems editable_;
  const SwapPolicy policy_;
  std::optional<TieTargets> targets_;
  const priced::Ledger ledger_;
  OwnRows rows_;
  Count sample_rows_ = 0;
  Count pools_ = 1;  // into which all rows are dealt; 1 if a sample has room for them all

  std::vector<TieGoal> ties_;
  std::set<Count> unerased_;  // lines
  std::optional<GoalId> stuck_on_;
  Count last_resorts_ = 0;
  std::optional<SwapOutcome> first_outcome_;
};

}  // namespace

HidingPlan plan_swaps(priced::SearchControl& control, const HidingProblem& problem,
                      const priced::SearchSettings& settings, const std::vector<Rule>& kept, Breeding breed) {
  return Rounds(control, problem, settings, kept).run(breed);
}

}  // namespace ruleveil::swaps
