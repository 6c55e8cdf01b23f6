#include "hiding/classic/generator.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <tuple>

namespace ruleveil::classic {
namespace {

// How many runs are tried in search of a better one before the best so far is taken.
constexpr int patience = 32;

// What adding items to a row would do to the counts.
struct Effect {
  Count overshoots = 0;  // kept itemsets pushed past their original count
  Count room = 0;        // the rows for which that stays so; none if an itemset would reach the ceiling
};

// A prefix tree of counts. Its leaves include the itemsets one item beyond the kept ones, which bound all others.
class CountTree {
 public:
  CountTree(const ItemsetTable& kept, Count ceiling) : ceiling_(ceiling) {
    for (Count set = 0; set < kept.size(); ++set) nodes_[node_of(kept[set])].original = kept.counts[set];
  }

  Count count_of(ItemSpan itemset) { return nodes_[node_of(itemset)].count; }

  Effect effect_of(ItemSpan grown, ItemSpan added, Count copies) {
    Effect effect{0, copies};
    for_each_gain(0, grown, added, false, [&](std::size_t parent, Item item) {
      const std::size_t child = find_child(parent, item);
      const Count count = child == 0 ? 0 : nodes_[child].count;
      const Count original = nodes_[child].original;
      if (original > 0 && count >= original) {
        ++effect.overshoots;
      } else {
        effect.room = std::min(effect.room, (original > 0 ? original : ceiling_ - 1) - count);
      }
      return effect.room > 0;
    });
    return effect;
  }

  void add(ItemSpan grown, ItemSpan added, Count copies) {
    for_each_gain(0, grown, added, false, [&](std::size_t parent, Item item) {
      const std::size_t child = make_child(parent, item);
      nodes_[child].count += copies;
      return true;
    });
  }

 private:
  struct Child {
    Item item = 0;
    std::uint32_t node = 0;
  };
  struct Node {
    Count count = 0;
    Count original = 0;  // zero unless it is kept
    std::vector<Child> children;
  };

  // Zero, the root, stands for none.
  std::size_t find_child(std::size_t parent, Item item) const {
    const auto& children = nodes_[parent].children;
    const auto child = std::ranges::lower_bound(children, item, {}, &Child::item);
    return child != children.end() && child->item == item ? child->node : 0;
  }

  std::size_t make_child(std::size_t parent, Item item) {
    if (const std::size_t child = find_child(parent, item); child != 0) return child;
    auto& children = nodes_[parent].children;
    children.insert(std::ranges::lower_bound(children, item, {}, &Child::item), {item, std::uint32_t(nodes_.size())});
    nodes_.emplace_back();
    return nodes_.size() - 1;
  }

  std::size_t node_of(ItemSpan itemset) {
    std::size_t node = 0;
    for (const Item item : itemset) node = make_child(node, item);
    return node;
  }

  // Visits the itemsets below `node` that lie within `rest` and hold an added item, until `visit` returns false.
  template <class Visit>
  bool for_each_gain(std::size_t node, ItemSpan rest, ItemSpan added, bool has_added, const Visit& visit) {
    for (std::size_t place = 0; place < rest.size() && (has_added || rest[place] <= added.back()); ++place) {
      const bool is_gain = has_added || contains(added, rest[place]);
      if (is_gain && !visit(node, rest[place])) return false;
      const std::size_t child = find_child(node, rest[place]);
      if (nodes_[child].original > 0 && !for_each_gain(child, rest.subspan(place + 1), added, is_gain, visit)) {
        return false;
      }
    }
    return true;
  }

  Count ceiling_;
  std::vector<Node> nodes_ = {{}};
};

// Consecutive rows that are still equal.
struct Run {
  Count first_row = 0;
  Count copies = 0;
  Itemset items;
};

struct Choice {
  Count overshoots = 0;
  Count new_items = 0;
  Count first_row = 0;
  std::size_t run = 0;

  std::strong_ordering operator<=>(const Choice&) const = default;
};
using Choices = std::priority_queue<Choice, std::vector<Choice>, std::greater<>>;

// Without a bound, the first rows would take every item, since rare pairs cost nothing below the ceiling.
std::size_t longest_row(const ItemsetTable& kept, Count rows) {
  std::size_t longest_set = 0;
  Count cells = 0;
  for (Count set = 0; set < kept.size(); ++set) {
    longest_set = std::max(longest_set, kept[set].size());
    if (kept[set].size() == 1) cells += kept.counts[set];
  }
  return 2 * std::max(longest_set, std::size_t(cells / rows + 1));
}

class Generator {
 public:
  Generator(const ItemsetTable& kept, const GeneratorGoal& goal)
      : goal_(goal), longest_row_(longest_row(kept, goal.rows)), counts_(kept, goal.ceiling), runs_{{0, goal.rows}} {}

  // Adds the itemset to rows until it has `target` of them or no row may take it.
  void raise(ItemSpan itemset, Count target, bool empty_rows_first) {
    if (counts_.count_of(itemset) >= target) return;
    Choices untried = choices_for(itemset, empty_rows_first);
    Choices tried;
    // The empty rows are always worth a try.
    if (runs_.front().copies > 0) try_choice(choice_of(0, itemset, empty_rows_first), itemset, tried);
    while (counts_.count_of(itemset) < target) {
      for (int tries = 0; !untried.empty() && (tried.empty() || (tries < patience && untried.top() < tried.top()));
           ++tries) {
        try_choice(untried.top(), itemset, tried);
        untried.pop();
      }
      if (tried.empty()) return;
      const Choice choice = tried.top();
      tried.pop();
      const Effect effect = effect_on(runs_[choice.run], itemset);
      if (effect.room > 0 && effect.overshoots == choice.overshoots) {
        add(choice.run, itemset, std::min(effect.room, target - counts_.count_of(itemset)));
      }
      if (!contains_all(runs_[choice.run].items, itemset)) try_choice(choice, itemset, tried);
    }
  }

  RowTally rows() const {
    RowTally tally;
    for (const Run& run : runs_) tally[run.items] += run.copies;
    return tally;
  }

 private:
  Choice choice_of(std::size_t run, ItemSpan itemset, bool empty_rows_first) const {
    const Itemset& items = runs_[run].items;
    const Count missing = std::ranges::count_if(itemset, [&](Item item) { return !contains(items, item); });
    return {0, empty_rows_first && items.empty() ? 0 : missing, runs_[run].first_row, run};
  }

  Choices choices_for(ItemSpan itemset, bool empty_rows_first) const {
    std::vector<Choice> choices;
    for (std::size_t run = 1; run < runs_.size(); ++run) {
      const Choice choice = choice_of(run, itemset, empty_rows_first);
      if (choice.new_items > 0 && runs_[run].items.size() + choice.new_items <= longest_row_) choices.push_back(choice);
    }
    return Choices({}, std::move(choices));
  }

  Effect effect_on(const Run& run, ItemSpan itemset) {
    const Itemset grown = united(run.items, itemset);
    if (run.copies == 0 || repeats_a_column(grown, goal_.columns)) return {};
    return counts_.effect_of(grown, without(itemset, run.items), run.copies);
  }

  void try_choice(Choice choice, ItemSpan itemset, Choices& tried) {
    const Effect effect = effect_on(runs_[choice.run], itemset);
    choice.overshoots = effect.overshoots;
    choice.first_row = runs_[choice.run].first_row;
    if (effect.room > 0) tried.push(choice);
  }

  void add(std::size_t index, ItemSpan itemset, Count copies) {
    Run& run = runs_[index];
    Run grown{run.first_row, copies, united(run.items, itemset)};
    counts_.add(grown.items, without(itemset, run.items), copies);
    if (index > 0 && copies == run.copies) {
      run = std::move(grown);
      return;
    }
    run.first_row += copies;
    run.copies -= copies;
    runs_.push_back(std::move(grown));
  }

  const GeneratorGoal& goal_;
  std::size_t longest_row_;
  CountTree counts_;
  std::vector<Run> runs_;  // the first holds the empty rows
};

}  // namespace

RowTally generate_rows(const ItemsetTable& kept, const GeneratorGoal& goal,
                       const std::function<void()>& between_steps) {
  std::vector<Count> order(kept.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Count set) {
    return std::tuple(-Count(kept[set].size()), kept.counts[set], Itemset(kept[set].begin(), kept[set].end()));
  });
  Generator generator(kept, goal);
  for (const Count set : order) {
    between_steps();
    generator.raise(kept[set], goal.min_count, false);
  }
  for (const Count set : order) {
    between_steps();
    generator.raise(kept[set], kept.counts[set], kept[set].size() == 1);
  }
  return generator.rows();
}

}  // namespace ruleveil::classic
