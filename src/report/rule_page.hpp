#pragma once

#include "mining/rule_list.hpp"
#include "report/hiding_report.hpp"

namespace ruleveil {

// The rules that `mine` found.
struct FoundRules {
  RunRecord run;
  const Dictionary& dictionary;
  std::span<const std::string> labels;  // none, or a description of each item
  Count rows = 0;
  const ItemsetTable& table;
  RuleList list;
  std::string_view sorted_by;
};

// A page with their plot and a list that can be searched.
std::string html_of(const FoundRules& found);

}  // namespace ruleveil
