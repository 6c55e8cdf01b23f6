#include "parallel/node_memory.hpp"

#include "parallel/node.hpp"
#include "support/catch.hpp"
#include "support/world.hpp"

namespace ruleveil::test {

TEST_CASE("each rank of a node reads what the others wrote, even after they have let go", "[ranks]") {
  const std::vector<int> node = ranks_on_own_node(world());
  REQUIRE(std::ssize(node) == world().size());
  auto memory = write_once_on_node(world(), node, node.size(),
                                   [](std::byte* start) { start[world().rank()] = std::byte(10 + world().rank()); });
  REQUIRE(memory);
  if (world().rank() != node.back()) memory.reset();
  world().barrier();
  if (!memory) return;
  for (const int rank : node) CHECK(memory.get()[rank] == std::byte(10 + rank));
}

TEST_CASE("ranks of different nodes do not share memory", "[ranks]") {
  const std::vector<int> node =
      world().rank() < 2 && world().size() > 1 ? std::vector{0, 1} : std::vector{world().rank()};
  const auto memory = write_once_on_node(world(), node, 1, [&](std::byte* start) {
    if (world().rank() == node.front()) *start = std::byte(10 + world().rank());
  });
  REQUIRE(memory);
  CHECK(*memory == std::byte(10 + node.front()));
}

TEST_CASE("no rank gets the memory if one cannot attach it", "[ranks]") {
  if (world().size() == 1) return;
  const std::size_t bytes = world().rank() == 1 ? 200 : 100;
  CHECK_FALSE(write_once_on_node(world(), ranks_on_own_node(world()), bytes, [](std::byte*) { FAIL(); }));
}

TEST_CASE("an error while one rank writes is thrown on all", "[ranks]") {
  const auto fail_on_first = [](std::byte*) {
    if (world().rank() == 0) throw input_error("line 7");
  };
  CHECK_THROWS_WITH(write_once_on_node(world(), ranks_on_own_node(world()), 1, fail_on_first), "line 7");
}

}  // namespace ruleveil::test
