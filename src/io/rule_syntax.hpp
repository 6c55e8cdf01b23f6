#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ruleveil/itemset.hpp"

// Cuts written rules into words. Which words make up one name is settled later, against the data's names. Errors give
// only the cause, and never quote the rule.
namespace ruleveil {

struct WrittenWord {
  std::string text;
  bool quoted = false;  // then it is one whole name, even if it is `*`
  std::string joint;    // the text that parted it from the word before
};

struct WrittenSide {
  std::vector<WrittenWord> words;
  // Whether its form has a way to keep a name in one piece. If so, words that are all names are just those names.
  bool is_strict = true;
};

struct WrittenRule {
  WrittenSide antecedent;
  WrittenSide consequent;
  Count line = 0;
};

bool has_arrow(std::string_view text);

// `{a, b} => {c}`, `a, b => c` or SPMF's `1 2 ==> 3`, and perhaps a comment.
WrittenRule parse_rule(std::string_view text);

// `{a, b}`, `a, b` or Python's `frozenset({'a', 'b'})`.
WrittenSide parse_side(std::string_view text);

}  // namespace ruleveil
