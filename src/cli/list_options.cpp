#include "cli/list_options.hpp"

#include "cli/threshold_options.hpp"
#include "cli/values.hpp"

namespace ruleveil::cli {
namespace {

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
  const std::vector<Choice<ListFormat>> formats = {
      {"csv", ListFormat::csv}, {"jsonl", ListFormat::jsonl}, {"txt", ListFormat::spmf}, {"table", ListFormat::table}};
  const std::vector<Choice<ItemsetKind>> kinds = {
      {"frequent", ItemsetKind::frequent}, {"closed", ItemsetKind::closed}, {"maximal", ItemsetKind::maximal}};
  return grouped(
      "What to list",
      {repeatable({"-o,--output", "FILE", "Where to write: .csv, .jsonl or SPMF's .txt (default: standard output)",
                   texts_into(settings.outputs)}),
       {"--format", "NAME", "Of standard output: csv, jsonl, txt or table (default: a table on a terminal, else csv)",
        choice_into(settings.format, formats)},
       {"--itemsets", "KIND", "List frequent, closed or maximal itemsets instead of rules",
        choice_into(settings.itemsets, kinds)},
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

}  // namespace

void add_listing(Command& command, ListSettings& settings, std::function<void(Runtime&, const Screen&)> work) {
  command.add(threshold_options(settings.thresholds, settings.limits));
  command.add(list_options(settings));
  command.run = [&settings, work = std::move(work)](const Invocation& invocation) {
    require_thresholds(settings.thresholds, false);
    work(invocation.runtime, {[&](std::string_view text) { invocation.print(text); }, invocation.on_terminal});
    return ExitStatus::done;
  };
}

}  // namespace ruleveil::cli
