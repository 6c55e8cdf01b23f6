#include "hiding/published/genes.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "hiding/bounds.hpp"
#include "mining/rules.hpp"

namespace ruleveil {
namespace {

constexpr Count most_critical_rows = 1'000'000;
constexpr Count most_genes = 1'000'000;
constexpr Count rows_admitted_per_owed = 3;

using Targets = std::vector<GeneTarget>;
using RowsByNumber = std::map<Count, Itemset>;

bool supports(ItemSpan row, const Rule& rule) {
  return contains_all(row, rule.antecedent) && contains_all(row, rule.consequent);
}

Count rules_supported(ItemSpan row, const Targets& targets) {
  return std::ranges::count_if(targets, [&](const GeneTarget& target) { return supports(row, target.rule); });
}

// The rules that hold each item and, last, all rules.
std::vector<Count> rules_per_item(const Communicator& ranks, const HidingProblem& problem) {
  std::vector<Count> rules(problem.data.dictionary.size() + 1);
  const auto share = ranks.share_of(problem.frequent.table().size());
  const auto count = [&](const RuleView& rule) {
    for (const Item item : problem.frequent.table()[rule.whole_index]) ++rules[item];
    ++rules.back();
  };
  ranks.agree(
      [&] { for_each_rule(problem.frequent, share.begin, share.end, problem.stated, problem.request.limits, count); });
  ranks.sum(rules);
  problem.request.limits.check_rules(rules.back());
  return rules;
}

Targets targets_of(const HidingProblem& problem, std::span<const Count> all_rules) {
  std::vector<Count> sensitive_rules(problem.data.dictionary.size());
  for (const SecretRule& secret : problem.sensitive) {
    for (const Item item : secret.rule.whole()) ++sensitive_rules[item];
  }
  const auto reluctance = [&](Item item) { return std::tuple(-sensitive_rules[item], all_rules[item], item); };
  Targets targets;
  for (const SecretRule& secret : problem.sensitive) {
    targets.push_back({secret.rule, secret.counts, secret.demand, secret.demand.rows_owed(secret.counts),
                       std::ranges::min(secret.rule.consequent, {}, reluctance)});
  }
  return targets;
}

RowsByNumber gather_rows(const Communicator& ranks, const Partition& rows, std::span<const Count> chosen) {
  ByteWriter writer;
  for (const Count row : chosen) writer.put(rows.first_row + row).put(Itemset(rows[row].begin(), rows[row].end()));
  const std::string bytes = ranks.all_gather(writer.bytes());
  RowsByNumber gathered;
  for (ByteReader reader(bytes, "a message"); !reader.at_end();) {
    const auto number = reader.get<Count>();
    gathered.emplace_hint(gathered.end(), number, reader.get<Itemset>());
  }
  return gathered;
}

RowsByNumber critical_rows(const Communicator& ranks, const HidingProblem& problem, const Targets& holding) {
  std::vector<Count> critical;
  for (Count row = 0; row < problem.data.rows.size(); ++row) {
    if (rules_supported(problem.data.rows[row], holding) > 0) critical.push_back(row);
  }
  check_size(problem, ranks.sum(std::ssize(critical)), most_critical_rows, "rows that hold a sensitive rule");
  return gather_rows(ranks, problem.data.rows, critical);
}

// Each rule's rows that hold most sensitive rules, and then the shortest.
RowsByNumber admitted_rows(const RowsByNumber& critical, const Targets& holding) {
  std::vector<std::tuple<Count, std::size_t, Count>> order;
  for (const auto& [number, row] : critical) order.emplace_back(-rules_supported(row, holding), row.size(), number);
  std::ranges::sort(order);
  std::vector<Count> places;
  for (const GeneTarget& target : holding) places.push_back(rows_admitted_per_owed * target.owed);
  RowsByNumber admitted;
  for (const auto& key : order) {
    const auto& row = *critical.find(std::get<2>(key));
    for (std::size_t index = 0; index < holding.size(); ++index) {
      if (supports(row.second, holding[index].rule) && places[index]-- > 0) admitted.insert(row);
    }
  }
  return admitted;
}

// The items that would each complete an antecedent in a row that lacks the consequent.
Itemset insertable_items(ItemSpan row, const Targets& holding, const Columns& columns) {
  Itemset added;
  for (const GeneTarget& target : holding) {
    const Itemset missing = without(target.rule.antecedent, row);
    if (missing.size() != 1 || contains_all(row, target.rule.consequent)) continue;
    const auto clashes = [&](Item item) { return columns.of_item[item] == columns.of_item[missing[0]]; };
    if (columns.names.empty() || std::ranges::none_of(united(row, added), clashes)) added = united(added, missing);
  }
  return added;
}

// The shortest rows that can gain an item. Each rank nominates its own shortest.
RowsByNumber insertion_rows(const Communicator& ranks, const HidingProblem& problem, const Targets& holding,
                            Count budget) {
  const Database& data = problem.data;
  std::vector<Count> open;
  for (Count row = 0; budget > 0 && row < data.rows.size(); ++row) {
    if (!insertable_items(data.rows[row], holding, problem.columns).empty()) open.push_back(row);
  }
  std::ranges::stable_sort(open, {}, [&](Count row) { return data.rows[row].size(); });
  open.resize(std::min(budget, std::ssize(open)));
  RowsByNumber nominees = gather_rows(ranks, data.rows, open);
  std::vector<Count> numbers;
  for (const auto& nominee : nominees) numbers.push_back(nominee.first);
  std::ranges::stable_sort(numbers, {}, [&](Count number) { return nominees.at(number).size(); });
  for (Count place = budget; place < std::ssize(numbers); ++place) nominees.erase(numbers[place]);
  return nominees;
}

// The victims in the row, less one if the row holds nothing else.
Itemset removable_items(ItemSpan row, ItemSpan victims) {
  const Itemset others = without(row, victims);
  return without(row, others.empty() ? row.first(1) : ItemSpan(others));
}

}  // namespace

GenePool choose_genes(const Communicator& ranks, const HidingProblem& problem, const GeneSettings& settings) {
  GenePool pool;
  const std::vector<Count> rules = rules_per_item(ranks, problem);
  pool.rules = rules.back();
  pool.targets = targets_of(problem, rules);
  Targets holding = pool.targets;
  std::erase_if(holding, [](const GeneTarget& target) { return target.owed == 0; });
  Itemset victims;
  for (const GeneTarget& target : holding) victims.push_back(target.victim);
  normalize(victims);

  RowsByNumber losing = critical_rows(ranks, problem, holding);
  if (settings.row_limit) losing = admitted_rows(losing, holding);
  const RowsByNumber gaining = insertion_rows(ranks, problem, holding, settings.insertion_rows);
  pool.insertion_rows = std::ssize(gaining);
  RowsByNumber carriers = losing;
  carriers.insert(gaining.begin(), gaining.end());
  for (const auto& [number, row] : carriers) {
    const Itemset removed = losing.contains(number) ? removable_items(row, victims) : Itemset();
    const Itemset added = gaining.contains(number) ? insertable_items(row, holding, problem.columns) : Itemset();
    for (const Item item : united(removed, added)) {
      pool.genes.push_back({pool.rows.size(), item, contains(added, item) ? Change::add : Change::remove});
    }
    pool.rows.append(row);
    pool.global_rows.push_back(number);
  }
  check_size(problem, std::ssize(pool.genes), most_genes, "genes");
  return pool;
}

BitString shortest_rows_first(const GenePool& pool) {
  std::vector<Itemset> rows;
  for (Count row = 0; row < pool.rows.size(); ++row) rows.emplace_back(pool.rows[row].begin(), pool.rows[row].end());
  std::vector<Count> order(pool.genes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Count gene) { return rows[pool.genes[gene].row].size(); });

  Targets targets = pool.targets;
  BitString chosen(std::ssize(pool.genes));
  const auto remove = [&](Count gene) {
    Itemset& row = rows[pool.genes[gene].row];
    const Item item = pool.genes[gene].item;
    for (GeneTarget& target : targets) {
      const bool in_antecedent = contains(target.rule.antecedent, item);
      if (in_antecedent && contains_all(row, target.rule.antecedent)) --target.counts.antecedent;
      if ((in_antecedent || contains(target.rule.consequent, item)) && supports(row, target.rule))
        --target.counts.whole;
    }
    std::erase(row, item);
    chosen.flip(gene);
  };
  // One rule's victim may be in another's antecedent, and its removal can make that rule hold again.
  for (BitString before; before != chosen;) {
    before = chosen;
    for (const GeneTarget& target : targets) {
      for (auto gene = order.begin(); gene != order.end() && target.demand.exposes(target.counts); ++gene) {
        const Edit& edit = pool.genes[*gene];
        if (edit.item == target.victim && supports(rows[edit.row], target.rule)) remove(*gene);
      }
    }
  }
  return chosen;
}

std::vector<Edit> local_edits(const GenePool& pool, const BitString& chosen, const Partition& rows) {
  std::vector<Edit> edits;
  for (const Count gene : chosen.ones()) {
    Edit edit = pool.genes[gene];
    edit.row = pool.global_rows[edit.row] - rows.first_row;
    if (edit.row >= 0 && edit.row < rows.size()) edits.push_back(edit);
  }
  return edits;
}

}  // namespace ruleveil
