#pragma once

#include "report/hiding_report.hpp"

// The methods of a comparison, each among those that take the same liberties with the data.
namespace ruleveil {

enum class ReleaseKind { removes, swaps, adds, blocks, invents };

ReleaseKind kind_of(const Trial& trial);
std::string_view name_of(ReleaseKind kind);
// What such methods do: "only remove items".
std::string_view description_of(ReleaseKind kind);

// Of one figure over the seeds.
struct Spread {
  double mean = 0;
  double deviation = 0;  // the sample's standard deviation
  double least = 0;
  double greatest = 0;
};

// One method at one step of the sweep. The figures are those of its sound trials.
struct MethodStanding {
  std::string method;
  std::size_t step = 0;
  ReleaseKind kind = ReleaseKind::removes;
  Count trials = 0;
  Count sound_trials = 0;
  Count place = 0;  // by mean side effects, among those of its kind and step; equals share one; 0 unless all are sound
  Spread side_effects;
  Spread lost;
  Spread ghost;
  Spread edits;
  Spread untrue;
  Spread totals_moved;
  Spread greatest_total_change;
  Spread seconds;
};

// By step, kind and place. Those without a place end their step.
std::vector<MethodStanding> ranking_of(const Comparison& comparison);

// For each kind, a sentence that says which methods lead. None for a sweep.
std::vector<std::string> leaders_of(const Comparison& comparison);

// "2%", or a number of secrets.
std::string value_at(const Sweep& sweep, std::size_t step);

}  // namespace ruleveil
