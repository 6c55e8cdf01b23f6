#include "hiding/priced/removal_table.hpp"

#include <algorithm>

#include "parallel/threads.hpp"
#include "search_parts.hpp"
#include "support/catch.hpp"
#include "support/world.hpp"

namespace ruleveil::test {

using namespace priced;

constexpr std::size_t ample_bytes = 1 << 20;

TEST_CASE("every rank reads the removals that it would have worked out alone", "[ranks]") {
  Random random({1});
  Parts parts(trial_with_depths(random));
  StepGraph& graph = parts.state.graph;
  const RemovalTable table(world(), parts.space, ample_bytes);
  REQUIRE(table.classes() == parts.pool.classes.size());
  std::uint32_t removal = 0;
  for (std::uint32_t row_class = 0; row_class < table.classes(); ++row_class) {
    CHECK(table.first_of(row_class) == removal);
    graph.for_each_step(
        row_class, [](Item, Item) { return true; },
        [&](StepId step) {
          CHECK(table.class_of(removal) == row_class);
          CHECK(table.item_of(removal) == graph.change_of(step).removed);
          CHECK(std::ranges::equal(table.lowered_by(removal), graph.effect_of(step).lowered));
          ++removal;
        });
  }
  CHECK(removal > table.classes());
  CHECK(table.size() == removal);
  CHECK(table.first_of(table.classes()) == removal);
}

TEST_CASE("no rank has a table of removals if one rank lacks the memory", "[ranks]") {
  Random random({2});
  const Parts parts(trial_with_depths(random));
  const std::size_t needed = RemovalTable(world(), parts.space, ample_bytes).bytes();
  REQUIRE(needed > 0);
  const bool is_last = world().rank() == world().size() - 1;
  CHECK(RemovalTable(world(), parts.space, is_last ? needed / 2 : ample_bytes).classes() == 0);
}

TEST_CASE("a table of removals is made only for enough threads", "[ranks]") {
  Random random({3});
  Parts parts(trial_with_depths(random));
  parts.settings.table_threads = Count(world().size()) * thread_count();
  CHECK(RemovalTable(world(), parts.space, ample_bytes).classes() > 0);
  ++parts.settings.table_threads;
  CHECK(RemovalTable(world(), parts.space, ample_bytes).classes() == 0);
}

TEST_CASE("there is no table of removals when cells are replaced") {
  Random random({4});
  CHECK(Parts(trial_of_table(random), ample_bytes).memory.removals.classes() == 0);
}

}  // namespace ruleveil::test
