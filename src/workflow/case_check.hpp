#pragma once

#include <span>
#include <string_view>

#include "ruleveil/database.hpp"
#include "ruleveil/rule.hpp"

namespace ruleveil {

// Refuses a database in which an item of a secret is also spelled in another letter case, since a recipient who joins
// the two could find the rule.
struct CaseCheck {
  std::string_view rules_path;
  std::span<const RulePattern> secrets;
  const Dictionary& data;
  bool match_case = false;  // whether the data's own spellings are different items

  // `names` are those of the data, or of a release; `holder` says which. The error may reach a shared log, so it gives
  // the rule's line and no name.
  void refuse_variants(const Dictionary& names, std::string_view holder) const;
};

}  // namespace ruleveil
