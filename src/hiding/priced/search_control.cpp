#include "hiding/priced/search_control.hpp"

#include <cmath>
#include <numeric>

#include "parallel/interruption.hpp"
#include "search/islands.hpp"

namespace ruleveil::priced {

SearchControl::SearchControl(Runtime& runtime, const HidingProblem& problem)
    : runtime_(runtime),
      request_(problem.request),
      started_(problem.started),
      end_seconds_(request_.time_limit_seconds.value_or(std::numeric_limits<double>::infinity())) {
  const auto saved = request_.checkpoint == nullptr ? std::nullopt : request_.checkpoint->load();
  if (!saved) return;
  ByteReader reader(*saved, "the checkpoint");
  while (!reader.at_end()) {
    const auto hash = reader.get<std::uint64_t>();
    searches_[hash] = Population::unpacked(reader.get<std::string>());
  }
}

double SearchControl::seconds_taken() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
}

Population& SearchControl::begin_search(double share, std::initializer_list<std::span<const Count>> description) {
  first_progress_ = last_progress_;
  last_progress_ += share * (1 - last_progress_);
  if (request_.time_limit_seconds) {
    const double taken = seconds_taken();
    end_seconds_ = taken + share * (*request_.time_limit_seconds - taken);
  }
  std::uint64_t hash = 0;
  for (const std::span<const Count> numbers : description) {
    hash = std::accumulate(numbers.begin(), numbers.end(), hash_with(hash, numbers.size()), hash_with);
  }
  // A search that is made again starts afresh.
  while (!begun_.insert(hash).second) ++hash;
  return searches_[hash];
}

void SearchControl::advance(double share_of_search) {
  constexpr double steps = 1000;
  runtime_.progress.advance(Count(steps * std::lerp(first_progress_, last_progress_, share_of_search)), Count(steps));
}

double SearchControl::seconds_left() const {
  constexpr double microseconds = 1e6;
  constexpr double longest = 1e9;
  if (!request_.time_limit_seconds) return end_seconds_;
  return double(ranks().minimum(Count(microseconds * std::min(longest, end_seconds_ - seconds_taken())))) /
         microseconds;
}

Urgency SearchControl::urgency() const {
  stop_if_interrupted();
  if (is_stop_asked()) return Urgency::stop;
  return request_.time_limit_seconds && seconds_taken() >= end_seconds_ ? Urgency::hurry : Urgency::none;
}

bool SearchControl::has_run_over() const {
  return request_.time_limit_seconds && ranks().any(seconds_taken() > *request_.time_limit_seconds);
}

void SearchControl::offer_checkpoint() {
  if (request_.checkpoint == nullptr) return;
  request_.checkpoint->offer([&] {
    ByteWriter writer;
    for (auto& [hash, population] : searches_) {
      share_groups(ranks(), population.groups);
      writer.put(hash).put(population.packed());
    }
    return writer.bytes();
  });
}

}  // namespace ruleveil::priced
