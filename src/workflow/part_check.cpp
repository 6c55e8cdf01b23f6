#include "workflow/part_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <utility>

#include "core/random.hpp"
#include "io/origin.hpp"
#include "io/part_paths.hpp"
#include "parallel/rows.hpp"

namespace ruleveil {
namespace {

using join::PartSet;

// The rows that a rule must still lose. Those that lose its antecedent too count for less, and are taken to be as
// common as they were in the plan so far.
Count rows_owed(const Demand& demand, RuleCounts original, RuleCounts planned, double confidence) {
  const Count lost = std::max<Count>(1, original.whole - planned.whole);
  const double with_antecedent = std::clamp(double(original.antecedent - planned.antecedent) / double(lost), 0.0, 1.0);
  const double by_confidence = double(demand.slack(planned) + 1) / std::max(1e-6, 1 - confidence * with_antecedent);
  return Count(std::min(std::ceil(by_confidence), double(planned.whole - demand.least_count() + 1)));
}

}  // namespace

PartCheck::PartCheck(Runtime& runtime, const LoadedDatabase& data, Criteria criteria)
    : runtime_(runtime), data_(data), criteria_(std::move(criteria)) {
  const std::vector<Part>& parts = data.origin->parts;
  if (parts.empty() || criteria_.erase) return;
  criteria_.depth_key.reset();
  part_of_item_ = data.origin->parts_of(data.database.dictionary);
  // Order lines are put end to end, which loses no order.
  const bool has_orders = data.origin->first_file().text->shape.layout == Layout::order_lines;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const PartSet alone = PartSet(1) << part;
    if (has_orders || parts[part].rows.total_rows < data.database.rows.total_rows) incomplete_ |= alone;
    for (const RulePattern& secret : criteria_.secrets) {
      const PartSet named = parts_of(secret.named.whole());
      const bool may_be_in_rule = (named & alone) != 0 || secret.has_star();
      if (may_be_in_rule && (!has_orders || (named | alone) == alone)) choices_.push_back(named | alone);
    }
  }
  std::erase_if(choices_, [&](PartSet choice) { return (choice & incomplete_) == 0; });
  std::ranges::sort(choices_);
  choices_.erase(std::unique(choices_.begin(), choices_.end()), choices_.end());
}

PartSet PartCheck::parts_of(ItemSpan items) const {
  PartSet parts = 0;
  for (const Item item : items) parts |= item < part_of_item_.size() ? PartSet(1) << part_of_item_[item] : 0;
  return parts;
}

// The items of these parts, in the rows that all of them have.
Database PartCheck::view_of(PartSet parts, const Partition& rows) const {
  Database view{data_.origin->names.dictionary()};
  Itemset items;
  for (Count row = 0; row < rows.size(); ++row) {
    if ((parts & incomplete_ & ~parts_of(rows[row])) != 0) continue;
    items.clear();
    std::ranges::copy_if(rows[row], std::back_inserter(items),
                         [&](Item item) { return (parts >> part_of_item_[item] & 1) != 0; });
    view.rows.append(items);
  }
  number_rows(runtime_.ranks, view.rows);
  return view;
}

// Those that have all their rows in the view. For any other, the view is only a sample.
std::vector<SecretRule> PartCheck::rules_in(PartSet parts, const Database& view, double share_of_least_count) const {
  if (view.rows.total_rows == 0) return {};
  std::vector<SecretRule> rules = find_secret_rules(runtime_.ranks, view, criteria_, {share_of_least_count});
  std::erase_if(rules, [&](const SecretRule& found) { return parts_of(found.rule.whole()) != parts; });
  return rules;
}

std::vector<SecretRule> PartCheck::demands_in(PartSet parts, const Partition& planned, std::uint64_t key) const {
  const Database view = view_of(parts, planned);
  const Count rows = view.rows.total_rows;
  if (rows == planned.total_rows) return {};
  const Thresholds lowered = criteria_.thresholds.for_rows(rows).lowered_by(criteria_.margin);
  const auto demand_at = [&](double draw) { return Demand(lowered, rows, DepthDraws{draw, draw}); };
  const Demand deep = demand_at(2 * greatest_second_draw);
  std::vector<SecretRule> near = rules_in(parts, view, double(deep.least_count()) / double(lowered.least_count()));
  // Those that are deep enough are held there too, or the next plan would bring them up in their turn.
  std::erase_if(near, [&](const SecretRule& found) { return !deep.exposes(found.counts); });
  if (std::ranges::none_of(near, [&](const SecretRule& found) { return demand_at(0).exposes(found.counts); }))
    return {};
  const Partition& data = data_.database.rows;
  const std::vector<RuleCounts> in_join = count_secret_rules(runtime_.ranks, data, near);
  const std::vector<RuleCounts> in_view = count_secret_rules(runtime_.ranks, view_of(parts, data).rows, near);
  for (std::size_t place = 0; place < near.size(); ++place) {
    const RuleCounts counts = std::exchange(near[place].counts, in_join[place]);
    const Demand drawn = demand_at(greatest_second_draw * Random({key, parts, place}).uniform());
    const Count owed = drawn.exposes(counts) ? rows_owed(drawn, in_view[place], counts, lowered.confidence.value()) : 0;
    near[place].demand = Demand::fewer_rows_than(std::max<Count>(1, counts.whole - owed + 1));
  }
  return near;
}

FurtherDemands PartCheck::demands(FurtherDemands earlier) const {
  return [this, earlier = std::move(earlier)](const HidingPlan& plan, std::uint64_t key) {
    std::vector<SecretRule> all = earlier ? earlier(plan, key) : std::vector<SecretRule>();
    if (choices_.empty() || plan.rebuilt) return all;
    const Partition planned = plan.rows_after(data_.database.rows);
    for (const PartSet parts : choices_) std::ranges::move(demands_in(parts, planned, key), std::back_inserter(all));
    return all;
  };
}

std::string PartCheck::description_of(PartSet parts) const {
  std::vector<std::string> paths;
  for (std::size_t part = 0; part < data_.origin->parts.size(); ++part) {
    if ((parts >> part & 1) != 0) paths.push_back(data_.origin->parts[part].path);
  }
  if (paths.size() == 1) return fmt::format("The release of {} shows a secret when it is mined alone", paths.front());
  return fmt::format("The releases of {} show a secret in the ids that they share", fmt::join(paths, " and "));
}

void PartCheck::judge(const std::string& path, const Database& release, Verdict& verdict) const {
  if (choices_.empty() || !is_pattern(path)) return;
  const std::vector<Item> numbers = numbers_in(data_.origin->names.dictionary(), release.dictionary.names());
  Partition rows;
  for (Count row = 0; row < release.rows.size(); ++row) {
    for (const Item item : release.rows[row]) {
      if (numbers[item] != no_item) rows.items.push_back(numbers[item]);
    }
    rows.offsets.push_back(Count(rows.items.size()));
  }
  for (const PartSet parts : choices_) {
    const Database view = view_of(parts, rows);
    if (view.rows.total_rows == release.rows.total_rows) continue;
    Leak leak{description_of(parts)};
    for (const SecretRule& found : rules_in(parts, view, 1)) {
      const Count line = criteria_.secrets[found.secret].line;
      if (found.is_exposed() && (leak.lines.empty() || leak.lines.back() != line)) leak.lines.push_back(line);
    }
    if (!leak.lines.empty()) verdict.leaks.push_back(std::move(leak));
  }
}

}  // namespace ruleveil
