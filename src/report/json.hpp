#pragma once

#include <nlohmann/json.hpp>

#include "report/hiding_report.hpp"

// What the files that write JSON share. No other file includes this.
namespace ruleveil {

using Json = nlohmann::ordered_json;

inline constexpr std::size_t whole_list = std::numeric_limits<std::size_t>::max();

// The head of a list, each element as `convert` gives it.
template <class Element, class Convert>
Json listed(const std::vector<Element>& elements, const Convert& convert, std::size_t most = listed_rules) {
  Json list = Json::array();
  for (const Element& element : std::span(elements).first(std::min(elements.size(), most))) {
    list.push_back(convert(element));
  }
  return list;
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

// A report's fields. It notes the items that it names, so as to carry only their labels, whatever the catalogue.
class JsonReport {
 public:
  JsonReport(const Dictionary& dictionary, const ItemLabels& labels) : dictionary_(dictionary), labels_(labels) {}

  Json item(const std::string& name);
  // With `antecedent` and `consequent`.
  Json sides(ItemSpan antecedent, ItemSpan consequent);
  Json sides(const Rule& rule) { return sides(rule.antecedent, rule.consequent); }

  // For a field that may be too long to be held as a tree. It gets a line for each element.
  void add_long_list(std::string_view name, std::size_t size, const std::function<Json(std::size_t)>& element_at);
  std::string text();

  Json fields = Json::object();

 private:
  const Dictionary& dictionary_;
  const ItemLabels& labels_;
  ItemLabels used_labels_;
  std::string long_lists_;
};

Json settings_json(const RunRecord& run);
Json phases_json(const RunRecord& run);

// Plain numbers, which are also the columns of a comparison's CSV.
Json figures_json(const Verdict& verdict);
Json account_json(const Trial& trial);
void add_hiding_report(const HidingReport& report, JsonReport& json);
void add_impact(const HidingReport& report, JsonReport& json);

}  // namespace ruleveil
