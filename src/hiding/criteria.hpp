#pragma once

#include <optional>

#include "ruleveil/limits.hpp"
#include "ruleveil/thresholds.hpp"

// What verification is asked. It is the same on every rank.
namespace ruleveil {

struct Criteria {
  StatedThresholds thresholds;
  Fraction margin;  // secrets are judged under thresholds lowered by this; all else at the stated ones
  MiningLimits limits;
  std::vector<RulePattern> secrets;  // both in the data's items, and either may be empty
  std::vector<RulePattern> keep;
  Count examples = 0;                        // how many lost, ghost and kept rules to list, of each
  std::optional<std::uint64_t> depth_key;    // with one, each secret rule must also lie at a depth drawn by it
  std::optional<double> time_limit_seconds;  // refuses data whose rules could not be counted in about that time
  bool erase = false;                        // the secrets are judged by their association
  std::optional<std::uint64_t> lasting_key;  // keeps each secret near one depth from delivery to delivery
  std::vector<bool> is_deep_already;         // by secret, or empty: it needed no hiding, so it draws no depth
};

// How a release's unknown cells are read when its secrets are judged: as perhaps present, so that a rule holds only
// when it is certain to, or as absent, which is what most miners make of them.
enum class Unknowns { are_doubtful, are_skipped };

}  // namespace ruleveil
