#pragma once

#include <chrono>
#include <string>

#include "parallel/communicator.hpp"
#include "ruleveil/progress.hpp"

namespace ruleveil {

// What one phase cost, over all ranks.
struct PhaseCost {
  std::string name;
  double least_seconds = 0;
  double mean_seconds = 0;
  double greatest_seconds = 0;
  double critical_seconds = 0;  // see critical_time.hpp
  Count collectives = 0;        // of the busiest rank
  Count bytes_sent = 0;         // by the busiest rank
  Count peak_memory_bytes = 0;  // of the largest rank, from the start of the process to the end of the phase
};

// Passes everything on to a listener, and keeps the notes for the reports.
class RecordedProgress final : public Progress {
 public:
  explicit RecordedProgress(Progress& listener) : listener_(listener) {}

  void begin(std::string_view phase) override { listener_.begin(phase); }
  void advance(Count done, Count total) override { listener_.advance(done, total); }
  void note(std::string_view text) override { listener_.note(notes_.emplace_back(text)); }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  Progress& listener_;
  std::vector<std::string> notes_;
};

// What every step of a job is given: the ranks, a listener, and the clock of the phases.
class Runtime {
 public:
  Runtime(Communicator communicator, Progress& listener) : ranks(std::move(communicator)), progress(listener) {}

  // Ends the running phase and begins another. Time adds up under a repeated name. Collective.
  void begin_phase(const std::string& name);
  // The phases so far, the running one included. Collective.
  std::vector<PhaseCost> phase_costs();

  const Communicator ranks;
  RecordedProgress progress;

 private:
  struct Phase {
    std::string name;
    Count microseconds = 0;
    Count critical_nanoseconds = 0;
    Traffic traffic;
    Count peak_memory_bytes = 0;
  };
  void charge_running_phase();

  std::vector<Phase> phases_;
  std::size_t running_ = 0;
  std::chrono::steady_clock::time_point charged_until_;
  Count charged_critical_ = 0;
  Traffic charged_traffic_;
};

}  // namespace ruleveil
