#include "support/examples.hpp"

#include <sstream>

#include "parallel/rows.hpp"

namespace ruleveil::test {
namespace {

Itemset subset(const Itemset& items, unsigned mask) {
  Itemset chosen;
  for (std::size_t place = 0; place < items.size(); ++place) {
    if ((mask >> place & 1) != 0) chosen.push_back(items[place]);
  }
  return chosen;
}

}  // namespace

Itemset items_of(std::string_view letters) {
  Itemset items;
  for (const char letter : letters) items.push_back(Item(letter - 'a'));
  normalize(items);
  return items;
}

Rows rows_of(std::string_view words) {
  Rows rows;
  std::istringstream stream{std::string(words)};
  for (std::string word; stream >> word;) rows.push_back(items_of(word));
  return rows;
}

Rule rule_of(std::string_view text) {
  const auto arrow = text.find('>');
  return {items_of(text.substr(0, arrow)), items_of(text.substr(arrow + 1))};
}

Rows random_rows(Random& random, Count rows, Item items, double density) {
  std::vector<double> chances(items);
  for (double& chance : chances) chance = density * (0.5 + random.uniform());
  Rows result(rows);
  for (Itemset& row : result) {
    for (Item item = 0; item < items; ++item) {
      if (random.chance(chances[item])) row.push_back(item);
    }
    if (row.empty()) row.push_back(Item(random.below(items)));
  }
  return result;
}

Database database_of(const Communicator& ranks, const Rows& rows) {
  std::vector<std::string> letters;
  for (char letter = 'a'; letter <= 'z'; ++letter) letters.emplace_back(1, letter);
  Database database{Dictionary(letters)};
  const auto share = ranks.share_of(Count(rows.size()));
  for (Count row = share.begin; row < share.end; ++row) database.rows.append(rows[row]);
  number_rows(ranks, database.rows);
  return database;
}

Rows gathered(const Communicator& ranks, const Partition& rows) {
  ByteWriter writer;
  for (Count row = 0; row < rows.size(); ++row) writer.put(Itemset(rows[row].begin(), rows[row].end()));
  const std::string bytes = ranks.all_gather(writer.bytes());
  Rows all;
  for (ByteReader reader(bytes, "rows"); !reader.at_end();) all.push_back(reader.get<Itemset>());
  return all;
}

std::map<Itemset, Count> brute_force_itemsets(const Rows& rows, Count min_count) {
  std::map<Itemset, Count> counts;
  for (const Itemset& row : rows) {
    for (unsigned mask = 1; mask < 1U << row.size(); ++mask) ++counts[subset(row, mask)];
  }
  std::erase_if(counts, [&](const auto& entry) { return entry.second < min_count; });
  return counts;
}

std::set<Rule> brute_force_rules(const Rows& rows, const Thresholds& thresholds) {
  const auto counts = brute_force_itemsets(rows, thresholds.least_count());
  std::set<Rule> rules;
  for (const auto& [whole, count] : counts) {
    for (unsigned mask = 1; mask + 1 < 1U << whole.size(); ++mask) {
      const Itemset antecedent = subset(whole, mask);
      if (thresholds.holds({count, counts.at(antecedent)})) rules.insert({antecedent, without(whole, antecedent)});
    }
  }
  return rules;
}

}  // namespace ruleveil::test
