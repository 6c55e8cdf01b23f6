#include "parallel/communicator.hpp"

// The build defines this, and Boost.MPI defines it again in another way.
#undef OMPI_SKIP_MPICXX

#include <algorithm>
#include <boost/mpi/collectives.hpp>
#include <boost/mpi/communicator.hpp>
#include <boost/mpi/nonblocking.hpp>
#include <cassert>
#include <numeric>
#include <optional>

#include "parallel/critical_time.hpp"
#include "parallel/interruption.hpp"
#include "parallel/native.hpp"
#include "parallel/teams.hpp"

namespace mpi = boost::mpi;

namespace ruleveil {
namespace {

// MPI counts are ints.
constexpr std::size_t piece_bytes = std::size_t{1} << 30;

struct RankedKey {
  std::array<Count, 5> words;  // the key, then the rank that holds it

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    for (Count& word : words) archive& word;
  }
};

struct LeastKey {
  RankedKey operator()(const RankedKey& first, const RankedKey& second) const {
    return second.words < first.words ? second : first;
  }
};

template <class Value, class Action>
void in_pieces(std::span<Value> values, const Action& action) {
  constexpr std::size_t most = piece_bytes / sizeof(Value);
  for (std::size_t done = 0; done < values.size(); done += most) {
    action(values.data() + done, int(std::min(most, values.size() - done)));
  }
}

}  // namespace
}  // namespace ruleveil

BOOST_IS_MPI_DATATYPE(ruleveil::RankedKey)

namespace ruleveil {

struct Communicator::State {
  std::optional<mpi::communicator> ranks;  // absent for a lone rank
  int rank = 0;
  int size = 1;
  Traffic traffic;

  std::vector<Count> stretches;  // this rank's busy time between collectives, not yet set beside the others'
  Count stretch_start = busy_nanoseconds();
  Count critical = 0;

  void start_afresh() { *this = {ranks, rank, size}; }

  void end_stretch() { stretches.push_back(busy_nanoseconds() - stretch_start); }

  void settle_stretches() {
    if (ranks) {
      BOOST_MPI_CHECK_RESULT(MPI_Allreduce,
                             (MPI_IN_PLACE, stretches.data(), int(stretches.size()), MPI_INT64_T, MPI_MAX, *ranks));
    }
    critical += std::reduce(stretches.begin(), stretches.end());
    stretches.clear();
  }

  // Counts a collective, and makes it if there is anyone to talk to. The time in it is nobody's busy time.
  template <class Talk>
  void collective(std::size_t bytes, const Talk& talk) {
    constexpr std::size_t most_stretches = 4096;
    ++traffic.collectives;
    if (!ranks) return stop_if_interrupted();
    traffic.bytes_sent += Count(bytes);
    end_stretch();
    if (stretches.size() == most_stretches) settle_stretches();
    if (const auto asked = is_interruption_asked();
        asked && mpi::all_reduce(*ranks, int(*asked), mpi::maximum<int>()) > 0)
      throw Interrupted();
    talk();
    stretch_start = busy_nanoseconds();
  }

  // Boost.MPI's own reduction in place dereferences the marker MPI_IN_PLACE.
  template <class Value>
  void reduce(std::span<Value> values, MPI_Op operation) {
    collective(values.size_bytes(), [&] {
      in_pieces(values, [&](Value* piece, int count) {
        BOOST_MPI_CHECK_RESULT(MPI_Allreduce,
                               (MPI_IN_PLACE, piece, count, mpi::get_mpi_datatype(*piece), operation, *ranks));
      });
    });
  }
};

namespace {

Communicator communicator_of(const mpi::communicator& ranks) {
  if (ranks.size() == 1) return {};
  return Communicator(std::make_shared<Communicator::State>(Communicator::State{ranks, ranks.rank(), ranks.size()}));
}

}  // namespace

Communicator duplicate_communicator(MPI_Comm ranks) { return communicator_of({ranks, mpi::comm_duplicate}); }

MPI_Comm native_communicator(const Communicator& ranks) { return ranks.state().ranks.value(); }

void native_collective(const Communicator& ranks, const std::function<void()>& talk) {
  ranks.state().collective(0, talk);
}

Count critical_nanoseconds(const Communicator& ranks) {
  Communicator::State& state = ranks.state();
  state.end_stretch();
  state.settle_stretches();
  state.stretch_start = busy_nanoseconds();
  return state.critical;
}

Teams::Teams(const Communicator& ranks, int count) : all_(ranks), own_(ranks) {
  assert(ranks.size() % count == 0);
  if (count == 1) return;
  Communicator::State& state = ranks.state();
  state.collective(0, [&] { own_ = communicator_of(state.ranks->split(ranks.rank() / (ranks.size() / count))); });
}

void Teams::run(const std::function<void()>& work) const {
  if (count() == 1) return work();
  Communicator::State& job = all_.state();
  all_.barrier();
  own_.state().start_afresh();
  std::exception_ptr failure;
  try {
    work();
  } catch (const Error&) {
    failure = std::current_exception();
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the job's next collective throws it on all ranks
  }
  const Count critical = critical_nanoseconds(own_);
  job.stretch_start = busy_nanoseconds() - critical;
  job.traffic.collectives += own_.traffic().collectives;
  job.traffic.bytes_sent += own_.traffic().bytes_sent;
  all_.agree([&] {
    if (failure) std::rethrow_exception(failure);
  });
}

Communicator::Communicator() : state_(std::make_shared<State>()) {}
Communicator::Communicator(std::shared_ptr<State> state) : state_(std::move(state)) {}

int Communicator::rank() const { return state_->rank; }
int Communicator::size() const { return state_->size; }
Traffic Communicator::traffic() const { return state_->traffic; }

Communicator::Range Communicator::share_of(Count total) const {
  const auto edge = [&](int part) { return Count(__int128_t(total) * part / size()); };
  return {edge(rank()), edge(rank() + 1)};
}

void Communicator::sum(std::span<Count> values) const { state_->reduce(values, MPI_SUM); }
void Communicator::sum(std::span<std::int32_t> values) const { state_->reduce(values, MPI_SUM); }
void Communicator::minimum(std::span<Count> values) const { state_->reduce(values, MPI_MIN); }
void Communicator::maximum(std::span<Count> values) const { state_->reduce(values, MPI_MAX); }
void Communicator::bitwise_or(std::span<std::uint64_t> values) const { state_->reduce(values, MPI_BOR); }

void Communicator::sum_before(std::span<Count> values) const {
  state_->collective(values.size_bytes(), [&] {
    in_pieces(values, [&](Count* piece, int count) {
      BOOST_MPI_CHECK_RESULT(MPI_Exscan, (MPI_IN_PLACE, piece, count, MPI_INT64_T, MPI_SUM, *state_->ranks));
    });
  });
  if (is_root()) std::fill(values.begin(), values.end(), 0);
}

Count Communicator::sum(Count value) const {
  sum(std::span(&value, 1));
  return value;
}

Count Communicator::minimum(Count value) const {
  minimum(std::span(&value, 1));
  return value;
}

Count Communicator::maximum(Count value) const {
  maximum(std::span(&value, 1));
  return value;
}

Count Communicator::sum_before(Count value) const {
  sum_before(std::span(&value, 1));
  return value;
}

void Communicator::barrier() const {
  state_->collective(0, [&] { state_->ranks->barrier(); });
}

int Communicator::rank_of_least(const std::array<Count, 4>& key) const {
  const RankedKey mine{{key[0], key[1], key[2], key[3], rank()}};
  RankedKey least = mine;
  state_->collective(sizeof mine, [&] { least = mpi::all_reduce(*state_->ranks, mine, LeastKey()); });
  return int(least.words.back());
}

void Communicator::broadcast_bytes(Bytes bytes, int root) const {
  state_->collective(rank() == root ? bytes.size() : 0, [&] {
    in_pieces(bytes, [&](std::byte* piece, int count) {
      mpi::broadcast(*state_->ranks, reinterpret_cast<char*>(piece), count, root);
    });
  });
}

void Communicator::all_gather_bytes(std::span<const std::byte> mine,
                                    const std::function<Bytes(std::size_t)>& make_room) const {
  std::vector<std::size_t> sizes = {mine.size()};
  state_->collective(sizeof(std::size_t), [&] { mpi::all_gather(*state_->ranks, mine.size(), sizes); });
  std::vector<std::size_t> starts(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  const Bytes all = make_room(starts.back());
  std::copy(mine.begin(), mine.end(), all.begin() + Count(starts[rank()]));
  if (size() == 1) return;
  if (all.size() > piece_bytes) {
    for (int root = 0; root < size(); ++root) broadcast_bytes(all.subspan(starts[root], sizes[root]), root);
    return;
  }
  const std::vector<int> counts(sizes.begin(), sizes.end());
  const std::vector<int> places(starts.begin(), starts.end());
  state_->collective(mine.size(), [&] {
    BOOST_MPI_CHECK_RESULT(MPI_Allgatherv, (MPI_IN_PLACE, 0, MPI_BYTE, all.data(), counts.data(), places.data(),
                                            MPI_BYTE, *state_->ranks));
  });
}

void Communicator::exchange_bytes(const std::vector<std::span<const std::byte>>& outgoing,
                                  const std::function<Bytes(int, std::size_t)>& make_room) const {
  std::vector<std::size_t> sent(outgoing.size());
  std::transform(outgoing.begin(), outgoing.end(), sent.begin(), [](auto part) { return part.size(); });
  state_->collective(std::reduce(sent.begin(), sent.end()), [&] {
    const mpi::communicator& ranks = *state_->ranks;
    std::vector<std::size_t> received;
    mpi::all_to_all(ranks, sent, received);
    std::vector<mpi::request> requests;
    for (int peer = 0; peer < size(); ++peer) {
      if (peer == rank()) continue;
      in_pieces(make_room(peer, received[peer]), [&](std::byte* piece, int count) {
        requests.push_back(ranks.irecv(peer, 0, reinterpret_cast<char*>(piece), count));
      });
      in_pieces(outgoing[peer], [&](const std::byte* piece, int count) {
        requests.push_back(ranks.isend(peer, 0, reinterpret_cast<const char*>(piece), count));
      });
    }
    mpi::wait_all(requests.begin(), requests.end());
  });
}

void Communicator::agree(const std::function<void()>& local_work) const {
  std::string failure;  // the status, then the message
  try {
    local_work();
  } catch (const std::exception&) {
    const Error error = current_error();
    failure = char(error.status()) + std::string(error.what());
  }
  const Count first_failed = minimum(failure.empty() ? size() : rank());
  if (first_failed == size()) return;
  broadcast(failure, int(first_failed));
  throw Error(ExitStatus(failure.front()), failure.substr(1));
}

void Communicator::on_root(const std::function<void()>& work) const {
  agree([&] {
    if (is_root()) work();
  });
}

}  // namespace ruleveil
