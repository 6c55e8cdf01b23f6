#include "io/text/item_names.hpp"

#include "io/text/encoding.hpp"
#include "parallel/rows.hpp"

namespace ruleveil::text {

ItemNames::ItemNames(Dictionary dictionary, bool fold_case) : dictionary_(std::move(dictionary)) {
  for (Item item = 0; fold_case && item < dictionary_.size(); ++item) {
    by_folded_name_.emplace(folded(dictionary_.name(item)), item);
  }
}

std::optional<Item> ItemNames::find(const std::string& name) const {
  if (by_folded_name_.empty()) return dictionary_.find(name);
  const auto entry = by_folded_name_.find(folded(name));
  return entry == by_folded_name_.end() ? std::nullopt : std::optional(entry->second);
}

std::vector<std::array<Item, 2>> case_twins(const Dictionary& dictionary) {
  std::vector<std::array<Item, 2>> twins;
  TextMap<Item> first;
  for (Item item = 0; item < dictionary.size(); ++item) {
    if (is_whole_number(dictionary.name(item))) continue;
    const Item earliest = first.try_emplace(folded(dictionary.name(item)), item).first->second;
    if (earliest != item) twins.push_back({earliest, item});
  }
  return twins;
}

void fold_case(const Communicator& ranks, const ItemNames* original, Database& database) {
  const Dictionary& spelled = database.dictionary;
  const std::vector<Count> counts = count_items(ranks, database.rows, spelled.size());
  std::vector<std::string> names = spelled.names();
  const std::vector<std::array<Item, 2>> twins = case_twins(spelled);
  std::unordered_map<Item, Item> commonest;
  for (const auto& [earliest, item] : twins) {
    Item& best = commonest.try_emplace(earliest, earliest).first->second;
    if (counts[item] > counts[best]) best = item;
  }
  for (const auto& [earliest, item] : twins) names[earliest] = names[item] = spelled.name(commonest[earliest]);
  for (std::string& name : names) {
    if (const auto known = original != nullptr ? original->find(name) : std::nullopt)
      name = original->dictionary().name(*known);
  }
  database.dictionary = Dictionary(names);
  rename_items(names, database.dictionary, database.rows);
}

}  // namespace ruleveil::text
