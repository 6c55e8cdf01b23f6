#pragma once

#include "hiding/verification.hpp"

namespace ruleveil {

// The rows of which a recipient has two different versions, side by side with the true ones.
struct RowVersions {
  Partition truth;
  Partition first;
  Partition second;
};

struct WatchedRule {
  Rule rule;
  Count line = 0;
};

// The rules that stand for the secrets: the one that a line names in full, or else its matches in the data.
std::vector<WatchedRule> rules_to_watch(const Baseline& baseline);

// The lines of the secrets at which the differences point. That is so if each version has the truth about a secret
// in rows where the other hid it, as two releases of the true rows do, or if the secret is broken in nearly every row
// that lost one of its items. A release that was made from the other does neither, since it never saw the truth.
// Collective.
std::vector<Count> lines_shown_by_differences(const Communicator& ranks, const RowVersions& versions,
                                              std::span<const WatchedRule> rules);

}  // namespace ruleveil
