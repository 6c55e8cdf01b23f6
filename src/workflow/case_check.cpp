#include "workflow/case_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/text/encoding.hpp"
#include "ruleveil/error.hpp"

namespace ruleveil {

void CaseCheck::refuse_variants(const Dictionary& names, std::string_view holder) const {
  if (secrets.empty()) return;
  std::multimap<std::string, const std::string*> spellings;
  for (const std::string& name : names.names()) {
    if (!match_case || !data.find(name)) spellings.emplace(text::folded(name), &name);
  }
  for (const RulePattern& secret : secrets) {
    for (const Item item : secret.named.whole()) {
      const auto [first, last] = spellings.equal_range(text::folded(data.name(item)));
      const auto variant =
          std::find_if(first, last, [&](const auto& entry) { return *entry.second != data.name(item); });
      if (variant == last) continue;
      throw input_error(fmt::format(
          "{}, line {}: {} also spells an item of this rule in another letter case, under which it could be found; "
          "give --fold-case to join the spellings{}",
          rules_path, secret.line, holder,
          data.find(*variant->second) ? ", or --match-case if they are different items" : ""));
    }
  }
}

}  // namespace ruleveil
