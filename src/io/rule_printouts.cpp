#include "io/rule_printouts.hpp"

#include <algorithm>

#include "core/spelling.hpp"
#include "io/text/records.hpp"
#include "ruleveil/error.hpp"

namespace ruleveil {
namespace {

using text::nowhere;
constexpr std::string_view digits = "0123456789";
constexpr std::string_view weka_arrow = " ==> ";

// The side without the count that ends it.
std::optional<WrittenSide> weka_side(std::string_view text) {
  text = trimmed(text);
  const std::size_t space = text.rfind(' ');
  if (space == nowhere || !is_whole_number(text.substr(space + 1))) return std::nullopt;
  text = trimmed(text.substr(0, space));
  return bare_side(text.starts_with('[') && text.ends_with("]:") ? text.substr(1, text.size() - 3) : text);
}

}  // namespace

std::size_t end_of_weka_preamble(std::string_view text) {
  const std::size_t heading = std::min(text.find("Best rules found:"), text.find("FPGrowth found "));
  if (heading == nowhere || (heading > 0 && text[heading - 1] != '\n')) return 0;
  const std::size_t end = std::min(text.find('\n', heading), text.size());
  for (const std::string_view arrow : {" => ", " -> ", "==>", "}=>", "→", "⇒"}) {
    if (text.substr(0, end).find(arrow) != nowhere) return 0;
  }
  return end;
}

bool is_decoration(std::string_view line) {
  line = trimmed(line);
  if (line == "=== Evaluation ===" || (line.starts_with("Elapsed time: ") && !has_arrow(line))) return true;
  return line.find("---") != nowhere && line.find_first_not_of("+-|: ") == nowhere;
}

std::optional<WrittenRule> parse_weka_rule(std::string_view line) {
  line = trimmed(line);
  const std::size_t number = line.find_first_not_of(digits);
  const bool numbered = number > 0 && number != nowhere && line.substr(number).starts_with(". ");
  if (numbered) line.remove_prefix(number + 2);
  const std::size_t arrow = line.find(weka_arrow);
  if (arrow == nowhere) return std::nullopt;
  const std::size_t measures =
      std::min({line.find("<conf:(", arrow), line.find("conf:(", arrow), line.find("acc:(", arrow)});
  if (!numbered && measures == nowhere) return std::nullopt;
  auto antecedent = weka_side(line.substr(0, arrow));
  auto consequent = weka_side(line.substr(0, measures).substr(arrow + weka_arrow.size()));
  if (!antecedent || !consequent) return std::nullopt;
  return WrittenRule{std::move(*antecedent), std::move(*consequent)};
}

bool starts_inspected_rule(std::string_view line) {
  line = trimmed(line);
  const std::string_view number = line.substr(0, line.find_first_of(" \t"));
  if (!trimmed(line.substr(number.size())).starts_with('{')) return false;
  const bool bracketed = number.starts_with('[') && number.ends_with(']');
  return is_whole_number(bracketed ? number.substr(1, number.size() - 2) : number) &&
         (line.find("=>") != nowhere || line.ends_with(','));
}

WrittenRule parse_inspected_rule(std::string_view text) {
  const std::size_t open = text.find('{');
  const std::size_t close = text.rfind('}');
  if (close == nowhere || close < open || has_arrow(text.substr(close))) {
    throw input_error("a side has no closing brace; print the rules with inspect(rules, linebreak = FALSE)");
  }
  WrittenRule rule = parse_rule(text.substr(open, close + 1 - open));
  rule.antecedent.is_strict = rule.consequent.is_strict = false;
  return rule;
}

std::vector<WrittenRule> parse_rule_list(std::string_view line) {
  line = trimmed(line);
  std::vector<WrittenRule> rules;
  if (!line.starts_with("[{") || !line.ends_with("}]") || line.find("} -> {") == nowhere) return rules;
  for (line = line.substr(1, line.size() - 2); !line.empty();) {
    const std::size_t end = std::min(line.find("}, {"), line.size() - 1) + 1;
    rules.push_back(parse_rule(line.substr(0, end)));
    line.remove_prefix(std::min(end + 2, line.size()));
  }
  return rules;
}

}  // namespace ruleveil
