#pragma once

#include "report/hiding_report.hpp"

// What a verdict comes to, in words. The summary, the JSON and the page all show these very words, so that they cannot
// disagree. None of them names a secret, an item or a figure of a secret: they may go to a batch log.
namespace ruleveil {

enum class Outcome { passes, has_warnings, no_release, fails };

// One figure of the cost.
struct CostLine {
  std::string name;
  std::string figure;
  std::string detail;
};

struct Judgement {
  Outcome outcome = Outcome::fails;
  std::string headline;               // whether the release may be handed over
  std::string sentence;               // why
  std::vector<std::string> warnings;  // what the owner must weigh first
  std::vector<std::string> notes;     // how the files were read and written
  std::vector<std::string> limits;    // what a recipient can do all the same
  std::vector<CostLine> costs;
};

Judgement judgement_of(const HidingReport& report);

// A sentence for the secrets that are not erased, and one for each leak.
std::vector<std::string> failures_beyond_thresholds(const Verdict& verdict);

// In what a method's answer was, or was not, proved optimal; empty if it makes no such claim.
std::string optimality_of(const Trial& trial);

std::vector<CostLine> cost_lines(const HidingReport& report);

}  // namespace ruleveil
