#pragma once

#include <atomic>
#include <optional>

// Stopping a job from another thread, for callers whose process must live on.
namespace ruleveil {

// It is no std::exception, so that nothing takes it for a failure and goes on.
struct Interrupted {};

// While it lives, setting the flag ends the process's job with Interrupted. A lone rank stops at its next task or
// collective. Several ranks, which must all have one, stop together at the next collective.
class Interruptible {
 public:
  Interruptible(const std::atomic<bool>& flag, int rank_count);
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();
};

// Nothing unless the job is Interruptible.
std::optional<bool> is_interruption_asked();

// For long loops, on any thread. It stops only a lone rank, since others would wait for this one.
void stop_if_interrupted();

}  // namespace ruleveil
