#include <algorithm>
#include <numeric>

#include "support/catch.hpp"
#include "support/world.hpp"

using namespace ruleveil;
using ruleveil::test::world;

TEST_CASE("reductions keep all 64 bits", "[ranks]") {
  const Count big = Count{1} << 40;
  CHECK(world().sum(big) == big * world().size());
  CHECK(world().sum_before(big) == big * world().rank());
  CHECK(world().maximum(big + world().rank()) == big + world().size() - 1);
  CHECK(world().rank_of_least({1, -world().rank(), 0, 0}) == world().size() - 1);
  CHECK(world().rank_of_least({}) == 0);
}

TEST_CASE("parts of any size reach their ranks in order", "[ranks]") {
  std::string expected;
  std::vector<std::vector<int>> outgoing;
  for (int rank = 0; rank < world().size(); ++rank) {
    expected.append(rank, char('a' + rank));
    outgoing.emplace_back(rank, world().rank());
  }
  CHECK(world().all_gather(std::string(world().rank(), char('a' + world().rank()))) == expected);
  const auto incoming = world().exchange(outgoing);
  for (int rank = 0; rank < world().size(); ++rank) CHECK(incoming[rank] == std::vector<int>(world().rank(), rank));
}

TEST_CASE("an error on one rank is thrown on all", "[ranks]") {
  const auto fail_on_last = [] {
    if (world().rank() == world().size() - 1) throw input_error("line 7");
  };
  CHECK_THROWS_WITH(world().agree(fail_on_last), "line 7");
}

// Hidden, since it needs some 10 GB on two ranks: mpirun -n 2 test_parallel '[large]'
TEST_CASE("messages over 2 GiB arrive whole", "[.large]") {
  constexpr Count length = (Count{1} << 28) + 1000;
  const auto counts_up = [](const std::vector<Count>& values, Count step) {
    Count place = 0;
    return Count(values.size()) == length &&
           std::ranges::all_of(values, [&](Count value) { return value == step * place++; });
  };
  std::vector<Count> values(world().is_root() ? length : 0);
  std::iota(values.begin(), values.end(), 0);
  CHECK(counts_up(world().all_gather(values), 1));
  world().broadcast(values);
  CHECK(counts_up(values, 1));
  world().sum(values);
  CHECK(counts_up(values, world().size()));
  std::vector<std::vector<Count>> outgoing(world().size());
  outgoing[(world().rank() + 1) % world().size()] = std::move(values);
  const auto incoming = world().exchange(std::move(outgoing));
  CHECK(counts_up(incoming[(world().rank() + world().size() - 1) % world().size()], world().size()));
}
