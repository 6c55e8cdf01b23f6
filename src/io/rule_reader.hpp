#pragma once

#include "io/database_file.hpp"
#include "io/rule_syntax.hpp"
#include "parallel/communicator.hpp"
#include "ruleveil/dictionary.hpp"
#include "ruleveil/rule.hpp"

// Reading takes two steps, so that a slip in a rule file is reported before a long read of the data. No error shows
// more of a rule than one unknown item. All are collective.
namespace ruleveil {

struct RuleFile {
  std::string name;
  bool fold_case = false;
  std::vector<WrittenRule> rules;
};

// Reads typed rules, our CSV or JSONL, or what other miners print or save; the content says which. `options`
// are those of the data. A file with no rule is an error.
RuleFile read_rule_file(const Communicator& ranks, const std::string& path, const ReadOptions& options);

// The rules in the data's items, in the file's order. One that names `COLUMN=*` gives a rule for each value. An unknown
// item is an error that offers the nearest names.
std::vector<RulePattern> resolve_rules(const Communicator& ranks, const RuleFile& file, const Dictionary& dictionary,
                                       std::span<const std::string> labels = {});

// The same with the data's labels. It also refuses numbers whose stated supports show that they are not its items.
std::vector<RulePattern> resolve_rules(const Communicator& ranks, const RuleFile& file, const LoadedDatabase& data);

}  // namespace ruleveil
