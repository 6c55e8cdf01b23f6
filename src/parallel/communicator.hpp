#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "ruleveil/itemset.hpp"

namespace ruleveil {

struct Traffic {
  Count collectives = 0;
  Count bytes_sent = 0;
};

// The ranks of one job. Every call but rank, size, is_root, share_of and traffic is collective, and is made outside
// threaded regions. Messages may have any size.
class Communicator {
 public:
  struct State;

  // One rank, which needs no MPI. See native.hpp for more.
  Communicator();
  explicit Communicator(std::shared_ptr<State> state);

  int rank() const;
  int size() const;
  bool is_root() const { return rank() == 0; }
  Traffic traffic() const;
  State& state() const { return *state_; }

  struct Range {
    Count begin = 0;
    Count end = 0;
  };
  // This rank's part when `total` things are dealt out evenly and in order.
  Range share_of(Count total) const;

  // Element by element, in place.
  void sum(std::span<Count> values) const;
  void sum(std::span<std::int32_t> values) const;
  void minimum(std::span<Count> values) const;
  void maximum(std::span<Count> values) const;
  void bitwise_or(std::span<std::uint64_t> values) const;
  void sum_before(std::span<Count> values) const;  // over the lower ranks

  Count sum(Count value) const;
  Count minimum(Count value) const;
  Count maximum(Count value) const;
  Count sum_before(Count value) const;
  bool any(bool value) const { return maximum(Count(value)) != 0; }
  void barrier() const;

  // The lowest rank among those that hold the lexicographically least key, found by one Allreduce.
  int rank_of_least(const std::array<Count, 4>& key) const;

  // Gives every rank the string or vector of plain values that `root` holds.
  template <class Sequence>
  void broadcast(Sequence& values, int root = 0) const {
    auto length = Count(values.size());
    broadcast_bytes(std::as_writable_bytes(std::span(&length, 1)), root);
    values.resize(length);
    broadcast_bytes(std::as_writable_bytes(std::span(values)), root);
  }

  // Every rank's string or vector of plain values, joined in rank order, on all ranks.
  template <class Sequence>
  Sequence all_gather(const Sequence& mine) const {
    Sequence all;
    all_gather_bytes(std::as_bytes(std::span(mine)), [&](std::size_t bytes) {
      all.resize(bytes / sizeof(typename Sequence::value_type));
      return std::as_writable_bytes(std::span(all));
    });
    return all;
  }

  // Sends outgoing[r] to rank r. Element r of the result came from rank r.
  template <class Sequence>
  std::vector<Sequence> exchange(std::vector<Sequence> outgoing) const {
    std::vector<Sequence> incoming(size());
    std::swap(incoming[rank()], outgoing[rank()]);
    std::vector<std::span<const std::byte>> parts;
    parts.reserve(outgoing.size());
    for (const Sequence& part : outgoing) parts.push_back(std::as_bytes(std::span(part)));
    exchange_bytes(parts, [&](int source, std::size_t bytes) {
      incoming[source].resize(bytes / sizeof(typename Sequence::value_type));
      return std::as_writable_bytes(std::span(incoming[source]));
    });
    return incoming;
  }

  // Runs work that makes no collective call. If it throws on any rank, all throw the Error of the lowest such rank.
  void agree(const std::function<void()>& local_work) const;
  // The same, for work that only rank 0 does.
  void on_root(const std::function<void()>& work) const;

 private:
  using Bytes = std::span<std::byte>;
  void broadcast_bytes(Bytes bytes, int root) const;
  void all_gather_bytes(std::span<const std::byte> mine, const std::function<Bytes(std::size_t)>& make_room) const;
  void exchange_bytes(const std::vector<std::span<const std::byte>>& outgoing,
                      const std::function<Bytes(int, std::size_t)>& make_room) const;

  std::shared_ptr<State> state_;
};

}  // namespace ruleveil
