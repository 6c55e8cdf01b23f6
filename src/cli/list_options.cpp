#include "cli/list_options.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/predicate.hpp>

#include "cli/values.hpp"

namespace ruleveil::cli {
namespace {

// The words are in the order of the enumeration.
template <class Choice>
Take choice_into(std::optional<Choice>& target, const std::vector<std::string>& words) {
  return [&target, words](const std::string& value, const std::string& option) {
    std::string known;
    for (std::size_t place = 0; place < words.size(); ++place) {
      if (boost::algorithm::iequals(words[place], value)) target = Choice(place);
      known += (place == 0 ? "" : place + 1 < words.size() ? ", " : " or ") + words[place];
    }
    if (!target) throw input_error(fmt::format("{} takes {}, not {}", option, known, value));
  };
}

}  // namespace

std::vector<Option> list_options(ListSettings& settings) {
  const auto sort = [&settings](const std::string& value, const std::string& option) {
    settings.sort = measure_named(value == "count" ? "support" : value, option);
  };
  const auto more_measures = [&settings](const std::string& value, const std::string& option) {
    std::vector<std::string> names;
    list_into(names)(value, option);
    for (const std::string& name : names) settings.measures.push_back(measure_named(name, option));
  };
  const auto items = [](const char* name, const char* help, std::vector<std::string>& target) {
    return repeatable({name, "ITEMS", help, list_into(target)});
  };
  return grouped(
      "What to list",
      {repeatable({"-o,--output", "FILE", "Where to write: .csv, .jsonl or SPMF's .txt (default: standard output)",
                   texts_into(settings.outputs)}),
       {"--format", "NAME", "Of standard output: csv, jsonl, txt or table (default: a table on a terminal, else csv)",
        choice_into(settings.format, {"csv", "jsonl", "txt", "table"})},
       {"--itemsets", "KIND", "List frequent, closed or maximal itemsets instead of rules",
        choice_into(settings.itemsets, {"frequent", "closed", "maximal"})},
       items("--with", "Keep those with one of these items; income=* stands for all that start so",
             settings.whole.one_of),
       items("--without", "Keep those with none of these items", settings.whole.none_of),
       items("--antecedent", "Keep rules with one of these items on the left", settings.antecedent.one_of),
       items("--consequent", "Keep rules with one of these items on the right", settings.consequent.one_of),
       items("--antecedent-only", "Keep rules with no other item on the left", settings.antecedent.only),
       items("--consequent-only", "Keep rules with no other item on the right", settings.consequent.only),
       {"--min-lift", "NUMBER", "Keep rules with at least this lift", positive_into(settings.min_lift)},
       flag("--drop-redundant", "Leave out a rule if a part of its left side is as confident", settings.drop_redundant),
       repeatable({"--measures", "A,B", "Add leverage, conviction, jaccard, kulczynski or zhang", more_measures}),
       {"--sort", "MEASURE", "Best first by support, confidence, lift or another measure", sort},
       {"--top", "N", "List only the best N (by lift, unless --sort says otherwise)", count_into(settings.top)}});
}

Screen screen_of(const Invocation& invocation) {
  return {[&invocation](std::string_view text) { invocation.print(text); }, invocation.on_terminal};
}

}  // namespace ruleveil::cli
