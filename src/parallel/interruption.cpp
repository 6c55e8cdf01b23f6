#include "parallel/interruption.hpp"

namespace ruleveil {
namespace {

// These change only between jobs.
const std::atomic<bool>* watched_flag = nullptr;
bool is_alone = false;

}  // namespace

Interruptible::Interruptible(const std::atomic<bool>& flag, int rank_count) {
  watched_flag = &flag;
  is_alone = rank_count == 1;
}

Interruptible::~Interruptible() { watched_flag = nullptr; }

std::optional<bool> is_interruption_asked() {
  return watched_flag == nullptr ? std::nullopt : std::optional(watched_flag->load(std::memory_order_relaxed));
}

void stop_if_interrupted() {
  if (is_alone && is_interruption_asked().value_or(false)) throw Interrupted();
}

}  // namespace ruleveil
