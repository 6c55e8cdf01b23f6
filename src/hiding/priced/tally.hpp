#pragma once

#include "core/random.hpp"
#include "hiding/priced/margins.hpp"

namespace ruleveil::priced {

struct Score {
  Count broken_keeps = 0;
  Count side_effects = 0;  // lost + ghost, exactly
  double smooth = 0;       // both, with each step smoothed
  bool exact = true;       // false if a count has left the ledger's reach
};

// The rows in which a secret must lose an item to be hidden.
struct Debt {
  Count by_consequent = 0;
  Count by_antecedent = 0;  // more, if it is hidden by confidence

  double antecedent_rate() const { return double(by_consequent) / double(by_antecedent); }
};

// What an edit costs, and how far it takes the secrets that are being credited towards being hidden, in rows.
struct Quote {
  double price = 0;
  double progress = 0;

  // Less is better. A saving counts for more, not less, when it comes with more progress.
  double price_of_progress() const { return price < 0 ? price * progress : price / progress; }
};

// The counts of a ledger's itemsets under some plan, and the prices that follow from them.
//
// Lost + ghost is a staircase, so each step is smoothed over a width `blur`, in rows. The price of an itemset is
// what the smooth cost gains when its count falls by one.
class Tally {
 public:
  Tally(const Ledger& ledger, std::vector<Count> counts);

  const std::vector<Count>& counts() const { return counts_; }
  // Starts afresh, with no work done.
  void set_counts(const std::vector<Count>& counts);
  void shift(std::span<const Entry> entries, Count rows) {
    for (const Entry entry : entries) counts_[entry] += rows;
  }
  RuleCounts counts_of(TrackedRule rule) const { return {counts_[rule.whole], counts_[rule.antecedent]}; }

  Count slack_of(TrackedRule secret) const { return ledger_->lowered.slack(counts_of(secret)); }
  Debt debt_of(TrackedRule secret) const;
  // How often all these itemsets can be raised before one reaches its ceiling.
  Count room_to_raise(std::span<const Entry> entries) const;

  Score score(double blur);
  // A lost or ghost rule, if there is one about this near its threshold; the nearer, the likelier.
  std::optional<TrackedRule> pick_flipped_rule(Random& random, double distance);

  // Sets every price, and clears the credits.
  void set_prices(double blur);
  // Makes a fall of this itemset's count dearer.
  void add_price(Entry entry, double price);
  double price_of(Entry entry) const { return slopes_[entry]; }
  // Counts a fall of the secret's whole as progress, with less for a fall of its antecedent too.
  void credit(TrackedRule secret, double weight, double antecedent_rate);
  Quote quote(std::span<const Entry> lowered, std::span<const Entry> raised) const;

  // Call between moves, so that passes stay short as the counts wander.
  void tidy();
  // In the units of a search's budget.
  Count work() const { return work_; }

 private:
  const RuleList& begin_pass(double distance);
  void add_barriers(float blur);
  void pack_prices(double blur);

  const Ledger* ledger_;
  std::vector<Count> counts_;

  Margins margins_;
  Count work_ = 0;
  Count next_tidying_ = 0;  // in work done

  std::vector<float> slopes_;
  // Price and credit share a fixed-point word, so that one sum gives both.
  std::vector<std::int64_t> packed_;
  double price_unit_ = 1;
};

}  // namespace ruleveil::priced
