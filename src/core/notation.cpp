#include "core/notation.hpp"

#include "core/spelling.hpp"

namespace ruleveil {
namespace {

std::string typed_side(ItemSpan items, bool open, const Dictionary& dictionary) {
  std::string text = "{";
  for (const Item item : items) text += (text.size() > 1 ? ", " : "") + typed_name(dictionary.name(item));
  if (open) text += items.empty() ? "*" : ", *";
  return text + '}';
}

}  // namespace

std::string typed_name(std::string_view name) {
  const bool awkward = name.empty() || name == "*" || name.front() == ' ' || name.back() == ' ' ||
                       name.find_first_of(",{}\"#\t\r\n") != std::string_view::npos ||
                       name.find("=>") != std::string_view::npos;
  return awkward ? in_quotes(name) : std::string(name);
}

std::string typed_itemset(ItemSpan items, const Dictionary& dictionary) { return typed_side(items, false, dictionary); }

std::string typed_rule(const Rule& rule, const Dictionary& dictionary) { return typed_pattern({rule}, dictionary); }

std::string typed_pattern(const RulePattern& pattern, const Dictionary& dictionary) {
  return typed_side(pattern.named.antecedent, pattern.open_antecedent, dictionary) + " => " +
         typed_side(pattern.named.consequent, pattern.open_consequent, dictionary);
}

}  // namespace ruleveil
