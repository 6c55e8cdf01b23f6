#pragma once

#include <chrono>
#include <map>
#include <set>

#include "hiding/priced/decoder.hpp"
#include "parallel/runtime.hpp"
#include "search/population.hpp"

namespace ruleveil::priced {

// What the searches of one run of a method have in common: the time limit, the progress and the checkpoint. It saves
// and restores their populations, since everything between them can be worked out again.
class SearchControl {
 public:
  // Collective.
  SearchControl(Runtime& runtime, const HidingProblem& problem);

  const Communicator& ranks() const { return runtime_.ranks; }

  // Begins a search that gets this share of the time and the progress that are left. Its population is empty, or as
  // it was saved under the same description. Under a time limit, a resumed run may make other searches than before.
  Population& begin_search(double share, std::initializer_list<std::span<const Count>> description);
  void advance(double share_of_search);
  // Of this search's time, by the rank with the least; infinite without a limit. Collective.
  double seconds_left() const;
  bool has_run_over() const;

  // Any thread may ask.
  Urgency urgency() const;
  bool is_stop_asked() const { return request_.checkpoint != nullptr && request_.checkpoint->is_stop_asked(); }
  // Throws if a stop was asked for. Collective.
  void offer_checkpoint();

 private:
  double seconds_taken() const;

  Runtime& runtime_;
  const HidingRequest& request_;
  std::chrono::steady_clock::time_point started_;
  std::map<std::uint64_t, Population> searches_;  // by a hash of the description
  std::set<std::uint64_t> begun_;
  double end_seconds_;  // of this search
  double first_progress_ = 0;
  double last_progress_ = 0;
};

}  // namespace ruleveil::priced
