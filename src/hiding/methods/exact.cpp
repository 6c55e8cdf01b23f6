// Gkoulalas-Divanis and Verykios, 2006.
#include <algorithm>
#include <tuple>

#include "hiding/classic/edit_kinds.hpp"
#include "hiding/classic/quotas.hpp"
#include "hiding/classic/weighted_border.hpp"
#include "hiding/method.hpp"

namespace ruleveil {
namespace {

using namespace classic;

bool overlap(ItemSpan first, ItemSpan second) {
  return std::ranges::any_of(first, [&](Item item) { return contains(second, item); });
}

// Builds the programme. A watched itemset has the constraint at its own position: first the sensitive sets, which
// must lose enough rows, then the border sets, which may lose only so many unless they are given up.
class Formulation {
 public:
  Formulation(const HidingProblem& problem, const Borders& borders)
      : problem_(problem), borders_(borders), programme_(problem), debt_(add_debts(programme_, problem, borders)) {
    for (const SensitiveSet& set : borders.sensitive) watched_.push_back(set.items);
    for (Count set = 0; set < borders.positive.size(); ++set) {
      // A best answer makes no more deletions than the debts add up to.
      const Count spare = borders.positive.counts[set] - problem.stated.min_count;
      if (spare >= debt_) continue;
      watched_.emplace_back(borders.positive[set].begin(), borders.positive[set].end());
      programme_.add_at_most(spare);
      spare_.push_back(spare);
    }
    exposed_rows_.resize(spare_.size());
  }

  // The watched sets that a removal from this row could break.
  Itemset class_of(ItemSpan row) const {
    Itemset sets = sensitive_sets_in(row, borders_);
    if (sets.empty()) return sets;
    const Itemset removable = removable_items(sets);
    for (std::size_t set = borders_.sensitive.size(); set < watched_.size(); ++set) {
      if (overlap(watched_[set], removable) && contains_all(row, watched_[set])) sets.push_back(Item(set));
    }
    return sets;
  }

  void add_class(const Itemset& sets, Count rows) {
    if (sets.empty()) return;
    for (const Item set : sets) {
      if (!is_sensitive(set)) exposed_rows_[set - borders_.sensitive.size()] += rows;
    }
    add_choices({sets, rows, programme_.add_at_most(rows)}, {}, removable_items(sets));
  }

  // Giving up a border set lifts its constraint, and costs more than all deletions together.
  std::optional<IntegerProgramme::Answer> solve(const Communicator& ranks) {
    for (std::size_t set = 0; set < spare_.size(); ++set) {
      const Count excess = std::min(exposed_rows_[set], debt_) - spare_[set];
      if (excess > 0) programme_.add_waiver(debt_ + 1, borders_.sensitive.size() + set, excess);
    }
    return programme_.solve(ranks);
  }

  const std::vector<Quota>& quotas() const { return quotas_; }

 private:
  struct RowClass {
    const Itemset& sets;
    Count rows = 0;
    std::size_t constraint = 0;
  };

  bool is_sensitive(Item set) const { return set < borders_.sensitive.size(); }

  Itemset removable_items(const Itemset& sets) const {
    Itemset items;
    for (const Item set : sets) {
      if (is_sensitive(set)) items = united(items, watched_[set]);
    }
    return without(items, problem_.request.frozen);
  }

  // Whether each item is the only one to break some sensitive set. That also leaves the row an item.
  bool is_minimal(const Itemset& removed, const Itemset& sets) const {
    return std::ranges::all_of(removed, [&](Item item) {
      const Itemset others = without(removed, {&item, 1});
      return std::ranges::any_of(sets, [&](Item set) {
        return is_sensitive(set) && contains(watched_[set], item) && !overlap(others, watched_[set]);
      });
    });
  }

  void add_choices(const RowClass& row_class, Itemset removed, ItemSpan rest) {
    removed.emplace_back();
    for (std::size_t place = 0; place < rest.size(); ++place) {
      removed.back() = rest[place];
      if (!is_minimal(removed, row_class.sets)) continue;
      std::vector<std::size_t> terms;
      for (const Item set : row_class.sets) {
        if (overlap(removed, watched_[set])) terms.push_back(set);
      }
      terms.push_back(row_class.constraint);
      programme_.add_variable(Count(removed.size()), row_class.rows, terms);
      quotas_.push_back({row_class.sets, removed});
      add_choices(row_class, removed, rest.subspan(place + 1));
    }
  }

  const HidingProblem& problem_;
  const Borders& borders_;
  IntegerProgramme programme_;
  Count debt_;
  std::vector<Itemset> watched_;
  std::vector<Count> spare_;
  std::vector<Count> exposed_rows_;
  std::vector<Quota> quotas_;
};

// Edits, with what they cost by counting.
struct Outcome {
  Outcome(const Communicator& ranks, const HidingProblem& problem, const Borders& borders, std::vector<Edit> made)
      : edits(std::move(made)), deletions(ranks.sum(Count(edits.size()))) {
    Partition release = problem.data.rows;
    apply_edits(edits, release);
    losses = border_losses(ranks, borders, release, problem.stated.min_count);
  }

  std::vector<Edit> edits;
  Count deletions;
  Count losses = 0;
};

HidingPlan fewest_losses(const Communicator& ranks, const HidingProblem& problem, const Borders& borders) {
  Formulation formulation(problem, borders);
  const auto class_of = [&](ItemSpan row) { return formulation.class_of(row); };
  for (const auto& [sets, rows] : tally_rows(ranks, problem, IntegerProgramme::most_variables, class_of)) {
    formulation.add_class(sets, rows);
  }
  const auto answer = formulation.solve(ranks);
  std::optional<Outcome> best;
  if (answer)
    best.emplace(ranks, problem, borders, fill_quotas(ranks, problem, formulation.quotas(), answer->values, class_of));

  MethodAccount account{.proved_optimal = answer && answer->is_optimal};
  if (!*account.proved_optimal) {
    Outcome heuristic(ranks, problem, borders, weighted_border_edits(ranks, problem, borders));
    if (!best || std::tie(heuristic.losses, heuristic.deletions) < std::tie(best->losses, best->deletions)) {
      best = std::move(heuristic);
      account.notes = {
          "the solver did not match --method border within its limit of nodes, so the edits are that method's"};
    }
  }
  account.notes.push_back(border_note(borders, best->losses));
  return {best->edits, std::nullopt, account};
}

HidingPlan plan_exact(Runtime& runtime, const HidingProblem& problem) {
  require_removals(problem);
  return hide_itemsets(runtime.ranks, problem,
                       [&](const Borders& borders) { return fewest_losses(runtime.ranks, problem, borders); });
}

}  // namespace

HidingMethod exact_method() {
  return {"exact",
          "an integer programme: the fewest border itemsets lost, then the fewest deletions",
          {.edits = true, .freeze = true, .effort = true},
          {},
          plan_exact};
}

}  // namespace ruleveil
