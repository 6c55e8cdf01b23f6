// Gkoulalas-Divanis and Verykios, 2009.
#include <algorithm>
#include <set>
#include <utility>

#include "hiding/bounds.hpp"
#include "hiding/classic/edit_kinds.hpp"
#include "hiding/classic/programme.hpp"
#include "hiding/classic/row_tally.hpp"
#include "hiding/method.hpp"
#include "mining/counting.hpp"

namespace ruleveil {
namespace {

using namespace classic;

constexpr Count most_rows = 1'000'000;
constexpr std::size_t most_shapes = 2000;

// The size of the release, and what it asks of the added rows.
struct Target {
  Count added_rows = 0;
  Count min_count = 0;
  Count least_exposed = 0;     // no sensitive set may reach this
  std::vector<Itemset> needy;  // the border sets that would not be frequent
  std::vector<Count> needs;
};

Target target_for(const HidingProblem& problem, const Borders& borders) {
  const Count rows = problem.data.rows.total_rows;
  const Count greatest = std::ranges::max(borders.sensitive, {}, &SensitiveSet::count).count;
  const Demand demand = borders.strictest_demand();
  Target target{0, problem.stated.min_count, demand.least_count()};
  while (target.least_exposed <= greatest) {
    check_size(problem, rows + ++target.added_rows, most_rows, "rows in its release");
    target.min_count = problem.request.thresholds.for_rows(rows + target.added_rows).min_count;
    target.least_exposed = demand.for_release(target.min_count, rows + target.added_rows).least_count();
  }
  for (Count set = 0; set < borders.positive.size(); ++set) {
    if (borders.positive.counts[set] >= target.min_count) continue;
    target.needy.emplace_back(borders.positive[set].begin(), borders.positive[set].end());
    target.needs.push_back(target.min_count - borders.positive.counts[set]);
  }
  return target;
}

// Every union of needy sets, among which a best answer finds its rows; or nothing if they are too many.
std::optional<std::set<Itemset>> all_shapes(const Target& target, const Columns& columns) {
  std::set<Itemset> shapes;
  for (const Itemset& set : target.needy) {
    std::set<Itemset> grown = {set};
    for (const Itemset& shape : shapes) grown.insert(united(shape, set));
    std::erase_if(grown, [&](const Itemset& shape) { return repeats_a_column(shape, columns); });
    shapes.merge(grown);
    if (shapes.size() > most_shapes) return std::nullopt;
  }
  return shapes;
}

bool is_sensitive(ItemSpan itemset, const Borders& borders) {
  return std::ranges::any_of(borders.sensitive, [&](const auto& set) { return contains_all(itemset, set.items); });
}

// The needy sets, and the harmless unions of them that lie within an even sample of the rows.
std::set<Itemset> some_shapes(const Target& target, const Borders& borders, const RowTally& rows) {
  std::set<Itemset> shapes(target.needy.begin(), target.needy.end());
  const std::size_t stride = 1 + rows.size() / (most_shapes / 4);
  std::size_t index = 0;
  for (const auto& entry : rows) {
    if (index++ % stride != 0) continue;
    Itemset shape;
    for (const Itemset& set : target.needy) {
      if (contains_all(entry.first, set) && !is_sensitive(united(shape, set), borders)) shape = united(shape, set);
    }
    if (!shape.empty()) shapes.insert(shape);
  }
  return shapes;
}

// Adds the members of the negative border that are `prefix` and some of `rest`.
void find_negative_border(const ItemsetIndex& kept, Itemset prefix, ItemSpan rest, std::vector<Itemset>& found) {
  prefix.emplace_back();
  for (std::size_t place = 0; place < rest.size(); ++place) {
    prefix.back() = rest[place];
    if (kept.find(prefix)) {
      find_negative_border(kept, prefix, rest.subspan(place + 1), found);
    } else if (has_kept_subsets(kept, prefix)) {
      found.push_back(prefix);
    }
  }
}

// A kind of row that may be added.
struct Shape {
  Itemset items;
  Count most = 0;  // more copies would serve no needy set
  std::vector<std::size_t> terms;
};

// Keeps the negative border infrequent, and the sensitive sets under the margin.
void add_ceilings(const Communicator& ranks, const HidingProblem& problem, const Borders& borders, const Target& target,
                  std::vector<Shape>& shapes, IntegerProgramme& programme) {
  const ItemsetIndex kept(borders.kept);
  std::map<Itemset, std::vector<Shape*>> holders;
  Count terms = 0;
  for (Shape& shape : shapes) {
    std::vector<Itemset> found;
    find_negative_border(kept, {}, shape.items, found);
    // A sensitive set lies beyond the border if it is frequent only within the margin, or longer than --max-length.
    for (const SensitiveSet& set : borders.sensitive) {
      if (contains_all(shape.items, set.items) && !has_kept_subsets(kept, set.items)) found.push_back(set.items);
    }
    for (const Itemset& set : found) holders[set].push_back(&shape);
    check_size(problem, terms += Count(found.size()), IntegerProgramme::most_terms, "terms in its integer programme");
  }
  std::vector<Itemset> sets;
  sets.reserve(holders.size());
  for (const auto& entry : holders) sets.push_back(entry.first);
  const std::vector<Count> counts = count_itemsets(ranks, problem.data.rows, sets);
  for (std::size_t set = 0; set < sets.size(); ++set) {
    const Count ceiling = is_sensitive(sets[set], borders) ? target.least_exposed : target.min_count;
    const Count room = std::max<Count>(0, ceiling - 1 - counts[set]);
    Count reach = 0;
    for (const Shape* shape : holders[sets[set]]) reach += shape->most;
    if (reach <= room) continue;
    const std::size_t constraint = programme.add_at_most(room);
    for (Shape* shape : holders[sets[set]]) shape->terms.push_back(constraint);
  }
}

// Its variables are the copies of each shape to add. Rows left over get one item each, so a shape costs its items but
// one.
IntegerProgramme programme_for(const Communicator& ranks, const HidingProblem& problem, const Borders& borders,
                               const Target& target, const std::set<Itemset>& candidates) {
  IntegerProgramme programme(problem);
  for (const Count need : target.needs) programme.add_at_least(need);
  const std::size_t row_constraint = programme.add_at_most(target.added_rows);
  std::vector<Shape> shapes;
  std::size_t longest = 0;
  for (const Itemset& items : candidates) {
    Shape& shape = shapes.emplace_back(Shape{items});
    for (std::size_t set = 0; set < target.needy.size(); ++set) {
      if (!contains_all(items, target.needy[set])) continue;
      shape.terms.push_back(set);
      shape.most = std::max(shape.most, target.needs[set]);
    }
    shape.terms.push_back(row_constraint);
    longest = std::max(longest, items.size());
  }
  add_ceilings(ranks, problem, borders, target, shapes, programme);
  for (const Shape& shape : shapes) programme.add_variable(Count(shape.items.size()) - 1, shape.most, shape.terms);
  for (std::size_t set = 0; set < target.needy.size(); ++set) {
    programme.add_waiver(Count(longest) * target.added_rows + 1, set, target.needs[set]);
  }
  return programme;
}

// Over only some of the shapes, branching takes long and could prove nothing.
IntegerProgramme::Answer best_answer(const Communicator& ranks, const IntegerProgramme& programme,
                                     bool has_all_shapes) {
  const auto branched = has_all_shapes ? programme.solve(ranks) : std::nullopt;
  if (branched && branched->is_optimal) return *branched;
  const IntegerProgramme::Answer rounded = programme.round_relaxation(ranks);
  return branched && branched->cost <= rounded.cost ? *branched : rounded;
}

HidingPlan extension(const Communicator& ranks, const HidingProblem& problem, const Borders& borders) {
  const Target target = target_for(problem, borders);
  check_size(problem, Count(target.needy.size()), IntegerProgramme::most_variables / 4, "border itemsets to restore");
  RowTally rows = tally_rows(ranks, problem, most_rows, [](ItemSpan row) { return Itemset(row.begin(), row.end()); });
  const auto complete = all_shapes(target, problem.columns);
  const std::set<Itemset> shapes = complete ? *complete : some_shapes(target, borders, rows);
  const IntegerProgramme::Answer answer =
      best_answer(ranks, programme_for(ranks, problem, borders, target, shapes), complete.has_value());

  Count unfilled = target.added_rows + std::exchange(rows[{}], 0);
  auto copies = answer.values.begin();
  for (const Itemset& shape : shapes) {
    rows[shape] += *copies;
    unfilled -= *copies++;
  }
  add_single_items(rows, unfilled, borders);
  HidingPlan plan{.rebuilt = sorted_database(ranks, problem.data, rows)};
  plan.account.proved_optimal = answer.is_optimal;
  plan.account.notes = {std::to_string(target.added_rows) + " synthetic rows were added, and all rows are sorted",
                        border_note(borders, border_losses(ranks, borders, plan.rebuilt->rows, target.min_count))};
  return plan;
}

HidingPlan plan_extend(Runtime& runtime, const HidingProblem& problem) {
  require_added_rows(problem);
  return hide_itemsets(runtime.ranks, problem,
                       [&](const Borders& borders) { return extension(runtime.ranks, problem, borders); });
}

}  // namespace

HidingMethod extend_method() {
  return {"extend",
          "an integer programme: adds synthetic rows until the rules are too rare",
          {.edits = true, .effort = true, .min_count = false},
          {},
          plan_extend,
          PlanKind::rebuilt};
}

}  // namespace ruleveil
