#pragma once

#include <chrono>

#include "hiding/problem.hpp"
#include "io/sealed_file.hpp"
#include "parallel/runtime.hpp"

namespace ruleveil {

// From now on, SIGUSR1 does not end the process: it asks a search that has a checkpoint to save itself and stop. The
// request is kept until the search can answer it, so a program calls this first of all.
void listen_for_stop_signal();

inline constexpr SealedFormat checkpoint_format = {"checkpoint", 3};

// A checkpoint in a sealed file. Every call is collective.
class CheckpointFile : public Checkpoint {
 public:
  // Refuses a file that exists but is not a sound checkpoint. One of an older version is passed over, and replaced.
  CheckpointFile(Runtime& runtime, std::string path, std::chrono::seconds interval = std::chrono::seconds(10));

  // Comes before the search. Refuses a checkpoint that was saved for other data or settings.
  void bind(const Database& data, const HidingRequest& request);
  std::optional<std::string> load() override;
  void offer(const std::function<std::string()>& state) override;
  bool is_stop_asked() const override;
  // For when the release is published.
  void remove();

 private:
  using Clock = std::chrono::steady_clock;
  struct Position {
    std::uint64_t data = 0;  // fingerprints
    std::uint64_t settings = 0;
    Count search = 0;  // counts the calls of load, since a job searches again when its edits create a secret
  };
  void save(const std::string& state);

  Runtime& runtime_;
  std::string path_;
  std::chrono::seconds interval_;  // between saves, at least; with none, every offer is taken
  Position position_;
  std::optional<Position> found_;  // in the file at the start
  std::string found_state_;
  Clock::time_point due_;
};

}  // namespace ruleveil
