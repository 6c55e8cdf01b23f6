#pragma once

#include "io/read_options.hpp"
#include "io/rule_syntax.hpp"
#include "parallel/communicator.hpp"
#include "ruleveil/dictionary.hpp"
#include "ruleveil/rule.hpp"

// Reading takes two steps, so that a slip in a rule file is reported before a long read of the data. No error shows
// more of a rule than one unknown item. Both are collective.
namespace ruleveil {

struct RuleFile {
  std::string name;
  bool fold_case = false;
  std::vector<WrittenRule> rules;
};

// Reads typed rules, SPMF's text, our CSV or JSONL, or the CSV of arules or mlxtend; the content says which. `options`
// are those of the data. A file with no rule is an error.
RuleFile read_rule_file(const Communicator& ranks, const std::string& path, const ReadOptions& options);

// The rules in the data's items, in the file's order. An unknown item is an error that offers the nearest names.
std::vector<RulePattern> resolve_rules(const Communicator& ranks, const RuleFile& file, const Dictionary& dictionary);

}  // namespace ruleveil
