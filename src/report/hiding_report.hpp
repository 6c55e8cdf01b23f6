#pragma once

#include <map>

#include "hiding/problem.hpp"
#include "parallel/runtime.hpp"
#include "ruleveil/impact.hpp"

// What `hide`, `verify` and `compare` have to report.
namespace ruleveil {

// How long the lists of a report are, such as that of the matches of one pattern.
inline constexpr Count listed_rules = 1000;
// Those that can be searched are longer: the lost rules, the ghost rules and the rules that `mine` finds.
inline constexpr Count searchable_rules = 100'000;

// An option or argument as it was given, on the command line or in a job file.
struct GivenOption {
  std::string name;  // empty for a positional argument
  std::optional<std::string> value;
};

// A file that a report vouches for.
struct SignedFile {
  std::string role;
  std::string path;
  std::optional<std::string> sha256;  // none for a pipe
  bool is_of_pieces = false;          // see FileChecksum
};

struct RunRecord {
  std::string command;
  std::vector<GivenOption> given;
  StatedThresholds thresholds;
  int ranks = 1;
  int threads = 1;
  std::vector<PhaseCost> phases;
  std::vector<std::string> notes;  // as the terminal showed them
  std::string date;
  std::vector<SignedFile> files;  // if a report is written
};

// One release, judged.
struct Trial {
  std::string method;  // empty if the release was made elsewhere
  std::uint64_t seed = 1;
  MethodAccount account;
  Verdict verdict;
  bool is_table = false;
};

// The descriptions that --label gives, by item name.
using ItemLabels = std::map<std::string, std::string>;

// The cost in the amounts that --value names.
struct ValueImpact {
  ItemTotal whole;  // its name is the column, or the product of columns
  Totals items;
  bool is_estimate = false;  // from each item's mean amount, since no release has the amounts
};

struct HidingReport {
  RunRecord run;
  Trial trial;
  std::vector<std::string> releases;
  ItemLabels labels;
  std::optional<ValueImpact> value;
};

struct ComparedTrial {
  Trial trial;
  double seconds = 0;
  bool over_time = false;  // whether it reached --time-limit
  std::string failure;     // if not empty, why there is no verdict
  std::size_t step = 0;    // of the sweep

  bool is_sound() const { return failure.empty() && trial.verdict.is_sound(); }
};

// One setting at several values. Without a setting there is one step, which changes nothing.
struct Sweep {
  enum class Setting { none, support, confidence, margin, secrets };
  static constexpr std::array<std::string_view, 5> names = {"", "support", "confidence", "margin", "secrets"};

  Setting setting = Setting::none;
  std::vector<Fraction> values = {{}};  // shares, or whole numbers of secrets

  bool is_given() const { return setting != Setting::none; }
  std::string_view name() const { return names.at(std::size_t(setting)); }
};

struct Comparison {
  RunRecord run;
  std::vector<ComparedTrial> trials;
  // The sound trial of the first step with the fewest side effects, then edits. Only it lists rules.
  std::optional<std::size_t> best;
  ItemLabels labels;
  Sweep sweep;
};

}  // namespace ruleveil
