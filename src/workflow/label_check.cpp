#include "workflow/label_check.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/random.hpp"
#include "hiding/edited_rows.hpp"
#include "hiding/erasure.hpp"
#include "hiding/renumbering.hpp"
#include "mining/counting.hpp"
#include "parallel/rows.hpp"

namespace ruleveil {
namespace {

constexpr std::size_t most_translations = 256;  // of one rule
constexpr double least_share_of_description = 0.05;

// Every rule that has one of `choices(item)` in place of each item, as far as its sides stay apart.
std::vector<Rule> translations(const Rule& rule, const std::function<std::vector<Item>(Item)>& choices) {
  std::vector<Rule> rules(1);
  for (Itemset Rule::*side : {&Rule::antecedent, &Rule::consequent}) {
    for (const Item item : rule.*side) {
      std::vector<Rule> longer;
      for (const Item choice : choices(item)) {
        for (Rule next : rules) {
          if (longer.size() == most_translations || (side == &Rule::consequent && contains(next.antecedent, choice)))
            continue;
          next.*side = united(next.*side, {&choice, 1});
          longer.push_back(std::move(next));
        }
      }
      rules = std::move(longer);
    }
  }
  return rules;
}

}  // namespace

LabelCheck::LabelCheck(Runtime& runtime, const LoadedDatabase& data, Criteria criteria)
    : runtime_(runtime), data_(data), criteria_(std::move(criteria)), described_(describe_data(runtime, data)) {
  if (!described_) return;
  criteria_.depth_key.reset();
  const std::vector<Count> rows = count_items(runtime.ranks, described_->rows, Item(described_->items.size()));
  std::vector<Described> pairs;
  for (Item pair = 0; pair < rows.size(); ++pair) {
    pairs.push_back({described_->descriptions[pair], described_->items[pair], pair, rows[pair]});
  }
  std::ranges::stable_sort(pairs, std::greater(), &Described::rows);
  by_item_.resize(data.database.dictionary.size());
  for (const Described& pair : pairs) {
    by_item_[pair.item].push_back(pair);
    by_description_[pair.description].push_back(pair);
  }
  // An odd line that is described as another product does not make the two the same.
  for (auto& [description, own] : by_description_) {
    const double least_rows = least_share_of_description * double(own.front().rows);
    std::erase_if(own, [&](const Described& pair) {
      return double(pair.rows) < least_rows && by_item_[pair.item].front().pair != pair.pair;
    });
  }
  if (!criteria_.erase) return;
  const Reading reading = reading_of(*described_);
  erasure_ = std::make_shared<ErasureBaseline>(runtime.ranks, reading.database, reading.criteria);
}

LabelCheck::Reading LabelCheck::reading_of(const DescribedRows& described) const {
  std::vector<std::string> names = described.descriptions;
  std::erase(names, "");
  Reading reading{{Dictionary(std::move(names))}, criteria_};
  const Dictionary& dictionary = reading.database.dictionary;
  std::vector<Item> numbers;
  numbers.reserve(described.descriptions.size());
  for (const std::string& description : described.descriptions)
    numbers.push_back(dictionary.find(description).value_or(no_item));
  Itemset row;
  for (Count place = 0; place < described.rows.size(); ++place) {
    row.clear();
    for (const Item pair : described.rows[place]) {
      if (numbers[pair] != no_item) row.push_back(numbers[pair]);
    }
    normalize(row);
    if (!row.empty()) reading.database.rows.append(row);
  }
  number_rows(runtime_.ranks, reading.database.rows);

  const auto descriptions_of = [&](Item item) {
    std::vector<Item> descriptions;
    for (const Described& pair : by_item_[item]) {
      const auto description = dictionary.find(pair.description);
      if (description && std::ranges::count(by_description_.at(pair.description), item, &Described::item) > 0) {
        descriptions.push_back(*description);
      }
    }
    return descriptions;
  };
  reading.criteria.secrets.clear();
  for (std::uint32_t place = 0; place < criteria_.secrets.size(); ++place) {
    RulePattern secret = criteria_.secrets[place];
    for (const Rule& kept : std::exchange(secret.spared, {})) {
      std::ranges::move(translations(kept, descriptions_of), std::back_inserter(secret.spared));
    }
    for (const Rule& named : translations(criteria_.secrets[place].named, descriptions_of)) {
      secret.named = named;
      reading.criteria.secrets.push_back(secret);
      reading.secrets.push_back(place);
    }
  }
  return reading;
}

// An inserted line gets its item's usual description.
Partition LabelCheck::rows_after(const std::vector<Edit>& edits) const {
  EditedRows rows(described_->rows);
  for (const Edit& edit : edits) {
    Itemset& pairs = rows.edit(edit.row);
    if (edit.change == Change::add) {
      pairs = united(pairs, {&by_item_[edit.item].front().pair, 1});
    } else {
      std::erase_if(pairs, [&](Item pair) { return described_->items[pair] == edit.item; });
    }
  }
  Partition edited = described_->rows;
  apply_edits(rows.edits(), edited);
  return edited;
}

std::vector<Rule> LabelCheck::rules_in_items(const Rule& rule, const Dictionary& descriptions) const {
  return translations(rule, [&](Item description) {
    std::vector<Item> items;
    for (const Described& pair : by_description_.at(descriptions.name(description))) items.push_back(pair.item);
    return items;
  });
}

// Each rule by descriptions that is near to holding limits the rows of the rules by items that make it up. Those that
// are deep enough are held there too, or the next plan would bring them up in their turn.
std::vector<SecretRule> LabelCheck::demands_after(const HidingPlan& plan, std::uint64_t key) const {
  if (!described_ || plan.rebuilt) return {};
  const Communicator& ranks = runtime_.ranks;
  const Reading reading = reading_of({rows_after(plan.edits), described_->items, described_->descriptions});
  const Count rows = reading.database.rows.total_rows;
  const Thresholds lowered = criteria_.thresholds.for_rows(rows).lowered_by(criteria_.margin);
  const auto demand_at = [&](double draw) { return Demand(lowered, rows, DepthDraws{draw, draw}); };
  const double share = double(demand_at(2 * greatest_second_draw).least_count()) / double(lowered.least_count());
  std::vector<SecretRule> near = find_secret_rules(ranks, reading.database, reading.criteria, {share});
  std::erase_if(near,
                [&](const SecretRule& found) { return !demand_at(2 * greatest_second_draw).exposes(found.counts); });
  if (std::ranges::none_of(near, [&](const SecretRule& found) { return demand_at(0).exposes(found.counts); }))
    return {};

  std::vector<SecretRule> demands;
  std::vector<std::size_t> ends;
  for (const SecretRule& found : near) {
    for (Rule& rule : rules_in_items(found.rule, reading.database.dictionary)) {
      demands.push_back({.rule = std::move(rule), .secret = reading.secrets[found.secret]});
    }
    ends.push_back(demands.size());
  }
  const std::vector<RuleCounts> planned = count_secret_rules(ranks, plan.rows_after(data_.database.rows), demands);
  const std::vector<RuleCounts> original = count_secret_rules(ranks, data_.database.rows, demands);
  for (std::size_t place = 0, first = 0; place < near.size(); first = ends[place++]) {
    const Count owed = demand_at(greatest_second_draw * Random({key, place}).uniform()).slack(near[place].counts) + 1;
    Count all_rows = 1;
    for (std::size_t part = first; part < ends[place]; ++part) all_rows += planned[part].whole;
    for (std::size_t part = first; part < ends[place]; ++part) {
      const auto own_debt = Count(std::ceil(double(owed) * double(planned[part].whole) / double(all_rows)));
      demands[part].counts = original[part];
      demands[part].demand = Demand::fewer_rows_than(std::max<Count>(1, planned[part].whole - own_debt + 1));
    }
  }
  return demands;
}

void LabelCheck::judge(const std::string& path, const Database& release, Verdict& verdict) const {
  if (!described_) return;
  const Reading reading = reading_of(describe_release(runtime_, path, release, data_));
  std::vector<Count>& lines = verdict.exposed_by_labels;
  if (erasure_) {
    const Dictionary names = joined(erasure_->dictionary(), reading.database.dictionary);
    for (const ErasureFate& fate : erasure_->judge(runtime_.ranks, reading.database, names)) {
      if (fate.exposed > 0) lines.push_back(fate.line);
    }
  } else {
    for (const SecretRule& found : find_secret_rules(runtime_.ranks, reading.database, reading.criteria)) {
      if (found.is_exposed()) lines.push_back(reading.criteria.secrets[found.secret].line);
    }
  }
  std::ranges::sort(lines);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
}

}  // namespace ruleveil
