#include "io/rule_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/item_finder.hpp"
#include "io/rule_forms.hpp"
#include "io/stated_supports.hpp"
#include "io/text/text_file.hpp"

namespace ruleveil {
namespace {

constexpr Count most_bytes = Count(64) << 20;
constexpr std::size_t most_words = 1000;     // on one side
constexpr std::size_t most_name_words = 24;  // that may make up one name
constexpr std::size_t most_rules_of_line = 100'000;

struct Side {
  Itemset items;
  bool open = false;
  std::vector<Itemset> columns;  // the values of each that is named as `COLUMN=*`
};

// The ways to read a side's words as names, since `{age=(25,45], sex=F}` may hold two names or three.
class SideReader {
 public:
  SideReader(const WrittenSide& side, const ItemFinder& finder, std::string_view hint)
      : side_(side), finder_(finder), hint_(hint) {}

  Side read() const {
    const std::size_t size = side_.words.size();
    if (size == 0) throw input_error("a side is empty; a rule needs an item, or *, on each side");
    if (size > most_words) throw input_error(fmt::format("a side has over {} items", most_words));
    std::vector<Reading> upto(size + 1);
    upto[0].ways = 1;
    bool all_known = true;
    for (std::size_t begin = 0; begin < size; ++begin) {
      all_known = all_known && is_known(begin, begin + 1);
      for (std::size_t end = begin + 1; end <= std::min(size, begin + most_name_words); ++end) {
        // A later start replaces an earlier one, so the finest reading is the one that stays.
        if (upto[begin].ways > 0 && is_known(begin, end))
          upto[end] = {std::min(2, upto[end].ways + upto[begin].ways), begin};
      }
    }
    if (upto[size].ways == 0 && !side_.listed.empty()) return SideReader({side_.listed, false}, finder_, hint_).read();
    if (upto[size].ways == 0) {
      throw input_error(fmt::format("{}{}{}", finder_.complaint(first_unknown(upto)), hint_.empty() ? "" : " ", hint_));
    }
    if (upto[size].ways > 1 && !(all_known && side_.is_strict)) {
      throw input_error(R"(the names can be read in two ways; put each in double quotes, as in {"a,b", "c"})");
    }
    Side side;
    for (std::size_t end = size; end > 0; end = upto[end].last_name) {
      if (is_star(upto[end].last_name, end)) {
        side.open = true;
      } else if (const std::optional<Item> item = finder_.find(name(upto[end].last_name, end))) {
        side.items.push_back(*item);
      } else {
        side.columns.push_back(finder_.values_of(name(upto[end].last_name, end)));
      }
    }
    normalize(side.items);
    return side;
  }

 private:
  // Of the words before some place.
  struct Reading {
    int ways = 0;  // two stands for many
    std::size_t last_name = 0;
  };

  std::string name(std::size_t begin, std::size_t end) const {
    std::string text = side_.words[begin].text;
    for (std::size_t word = begin + 1; word < end; ++word) text += side_.words[word].joint + side_.words[word].text;
    return text;
  }

  bool is_star(std::size_t begin, std::size_t end) const {
    return end == begin + 1 && !side_.words[begin].quoted && side_.words[begin].text == "*";
  }

  bool is_known(std::size_t begin, std::size_t end) const {
    const auto words = std::span(side_.words).subspan(begin, end - begin);
    if (words.size() > 1 && std::ranges::any_of(words, &WrittenWord::quoted)) return false;
    return is_star(begin, end) || finder_.knows(name(begin, end)) || !finder_.values_of(name(begin, end)).empty();
  }

  // From where reading stopped, up to the next comma if spaces alone need not part names.
  std::string first_unknown(const std::vector<Reading>& upto) const {
    std::size_t begin = upto.size() - 1;
    while (upto[begin].ways == 0) --begin;
    std::size_t end = begin + 1;
    while (!side_.is_strict && end < side_.words.size() && side_.words[end].joint == " " && !is_known(end, end + 1))
      ++end;
    return name(begin, end);
  }

  const WrittenSide& side_;
  const ItemFinder& finder_;
  std::string_view hint_;  // for an unknown item
};

// The side with each choice of one value from each of its columns.
std::vector<Itemset> choices_of(const Side& side) {
  std::vector<Itemset> choices = {side.items};
  for (const Itemset& values : side.columns) {
    std::vector<Itemset> longer;
    for (const Itemset& choice : choices) {
      for (const Item& value : values) longer.push_back(united(choice, {&value, 1}));
    }
    choices = std::move(longer);
  }
  return choices;
}

void resolve(const WrittenRule& rule, const ItemFinder& finder, std::vector<RulePattern>& patterns) {
  const std::string_view hint = rule.supports ? positions_advice : "";
  const Side antecedent = SideReader(rule.antecedent, finder, hint).read();
  const Side consequent = SideReader(rule.consequent, finder, hint).read();
  std::size_t rules = 1;
  for (const Side* side : {&antecedent, &consequent}) {
    for (const Itemset& values : side->columns) {
      rules *= values.size();
      if (rules <= most_rules_of_line) continue;
      throw input_error(
          fmt::format("the columns' values make over {} rules; --bin the columns that have many", most_rules_of_line));
    }
  }
  const std::vector<Itemset> right_sides = choices_of(consequent);
  for (const Itemset& left : choices_of(antecedent)) {
    for (const Itemset& right : right_sides) {
      if (without(left, right) != left) throw input_error("an item stands on both sides; take it off one");
      patterns.push_back({{left, right}, antecedent.open, consequent.open, rule.line});
    }
  }
}

}  // namespace

RuleFile read_rule_file(const Communicator& ranks, const std::string& path, const ReadOptions& options) {
  text::WholeText source =
      text::read_whole_text(ranks, path, options, most_bytes, "a list of rules; name many at once with *");
  RuleFile file{source.name, options.fold_case};
  ranks.agree([&] {
    file.rules = parse_rules(std::move(source.text), file.name);
    if (file.rules.empty()) throw input_error(file.name + " holds no rule; write one a line, like {bread} => {butter}");
  });
  return file;
}

std::vector<RulePattern> resolve_rules(const Communicator& ranks, const RuleFile& file, const Dictionary& dictionary,
                                       std::span<const std::string> labels) {
  std::vector<RulePattern> patterns;
  ranks.agree([&] {
    const ItemFinder finder(dictionary, file.fold_case, labels);
    for (const WrittenRule& rule : file.rules) {
      at_line(file.name, rule.line, [&] { resolve(rule, finder, patterns); });
    }
  });
  return patterns;
}

std::vector<RulePattern> resolve_rules(const Communicator& ranks, const RuleFile& file, const LoadedDatabase& data) {
  std::vector<RulePattern> patterns = resolve_rules(ranks, file, data.database.dictionary, data.labels);
  // Supports are stated only by miners, whose rules name no whole column.
  if (patterns.size() == file.rules.size()) check_stated_supports(ranks, file, patterns, data.database);
  return patterns;
}

}  // namespace ruleveil
