#include "report/rule_page.hpp"

#include "report/hiding_files.hpp"
#include "report/json.hpp"

namespace ruleveil {

std::string html_of(const FoundRules& found) {
  ItemLabels labels;
  for (Item item = 0; item < found.labels.size(); ++item) {
    if (!found.labels[item].empty()) labels.emplace(found.dictionary.name(item), found.labels[item]);
  }
  JsonReport json(found.dictionary, labels);
  json.fields = {{"command", found.run.command},  {"rows", found.rows},
                 {"found", found.list.wanted},    {"sorted_by", found.sorted_by},
                 {"file_notes", found.run.notes}, {"settings", settings_json(found.run)}};
  json.fields["settings"]["min_count"] = found.run.thresholds.for_rows(found.rows).min_count;
  json.add_long_list("rules", found.list.rules.size(), [&](std::size_t place) {
    const ListedRule listed_rule = found.list.rules[place];
    const Contingency counts = listed_rule.counts(found.table, found.rows);
    Json rule = json.sides(found.table[listed_rule.antecedent], found.table[listed_rule.consequent]);
    rule["count"] = counts.whole;
    for (const Measure& measure : measures().first(standard_measures))
      rule[std::string(measure.name)] = measure.of(counts);
    return rule;
  });
  return html_of(json.text());
}

}  // namespace ruleveil
