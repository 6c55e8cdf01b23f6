#include <algorithm>

#include "hiding/priced/refiner.hpp"
#include "hiding/priced/subset_trie.hpp"
#include "search_parts.hpp"
#include "support/catch.hpp"
#include "support/world.hpp"

namespace ruleveil::test {

using namespace priced;

TEST_CASE("an edit's effect is the itemsets that only one of two rows holds") {
  Random random({1});
  ItemsetTable table;
  for (const auto& [itemset, count] : brute_force_itemsets(random_rows(random, 30, 8, 0.6), 4)) {
    if (random.chance(0.7)) table.append(itemset, count);
  }
  const EffectFinder effects(table, std::vector(8, true));
  const Rows rows = random_rows(random, 40, 8, 0.6);
  Itemset scratch;
  for (std::size_t row = 1; row < rows.size(); ++row) {
    std::vector<Entry> found;
    effects.find_only_in(rows[row], rows[row - 1], scratch, found);
    std::ranges::sort(found);
    std::vector<Entry> expected;
    for (Entry entry = 0; entry < table.size(); ++entry) {
      if (contains_all(rows[row], table[entry]) && !contains_all(rows[row - 1], table[entry]))
        expected.push_back(entry);
    }
    CHECK(found == expected);
  }
}

TEST_CASE("a short row finds its itemsets among very many that begin alike") {
  constexpr Item items = 300;
  ItemsetTable table;
  for (Item item = 1; item < items; item += 2) {
    table.append(Itemset{item}, 0);
    table.append(Itemset{0, item}, 0);
  }
  const SubsetTrie trie(table);
  for (Item item = 1; item <= items; ++item) {
    const Itemset row = {0, item, item + 3};
    std::vector<Entry> within;
    for (Entry entry = 0; entry < table.size(); ++entry) {
      if (contains_all(row, table[entry])) within.push_back(entry);
    }
    std::vector<Entry> found;
    trie.find_within(row, found);
    std::ranges::sort(found);
    CHECK(found == within);
  }
}

TEST_CASE("the holders of an itemset are the classes that contain it, whether its items are common or rare") {
  Random random({8});
  Parts parts(trial_with_depths(random));
  for (Entry entry = 0; entry < parts.ledger.itemsets.size(); ++entry) {
    // A rare item has no bits.
    if (entry == parts.ledger.itemsets.size() / 2) std::ranges::fill(parts.pool.is_in_class, std::vector<bool>());
    std::vector<std::uint32_t> classes;
    for (std::uint32_t row_class = 0; row_class < parts.pool.classes.size(); ++row_class) {
      if (contains_all(parts.space.items_of(row_class), parts.ledger[entry])) classes.push_back(row_class);
    }
    CHECK(std::ranges::equal(parts.state.graph.holders_of(entry), classes));
  }
}

TEST_CASE("every step has the effect of its two variants, whether it is listed, shared or worked out again") {
  for (const auto& [kinds, table_bytes] :
       {std::pair{EditKinds::remove, 0}, {EditKinds::remove, 1 << 20}, {EditKinds::replace, 0}}) {
    Random random({9});
    Parts parts(kinds == EditKinds::remove ? trial_with_depths(random) : trial_of_table(random), table_bytes);
    REQUIRE((parts.memory.removals.size() > 0) == (table_bytes > 0));
    StepGraph& graph = parts.state.graph;
    const auto only_in = [&](VariantId one, VariantId other) {
      std::vector<Entry> entries;
      for (Entry entry = 0; entry < parts.ledger.itemsets.size(); ++entry) {
        const ItemSpan itemset = parts.ledger[entry];
        if (contains_all(graph.items_of(one), itemset) && !contains_all(graph.items_of(other), itemset))
          entries.push_back(entry);
      }
      return entries;
    };
    Count undoing_steps = 0;
    for (int round = 0; round < 2; ++round) {
      for (int step = 0; step < 80; ++step) parts.take_random_step(random);
      for (const VariantId variant : parts.state.edited()) {
        graph.step_between(variant, graph.class_of(variant));
        graph.step_between(graph.class_of(variant), variant);
        const auto undoing = graph.undoing_steps(variant);
        undoing_steps += undoing.end - undoing.begin;
        graph.for_each_step(
            variant, [](Item, Item) { return true; },
            [&](StepId step) { CHECK((graph.edits_of(step) < 0) == (undoing.begin <= step && step < undoing.end)); });
      }
      for (StepId step = 0; step < graph.step_count(); ++step) {
        const Effect effect = graph.effect_of(step);
        CHECK(std::ranges::is_permutation(effect.lowered, only_in(graph.source_of(step), graph.target_of(step))));
        CHECK(std::ranges::is_permutation(effect.raised, only_in(graph.target_of(step), graph.source_of(step))));
      }
      parts.state.objective.copy_shifted_entries();
      graph.forget_effects();
    }
    CHECK(undoing_steps > 20);
  }
}

TEST_CASE("classes of rows are counted over all ranks, in one order", "[ranks]") {
  Random random({2});
  const Rows rows = random_rows(random, 200, 5, 0.5);
  const auto tally = [&](const Communicator& ranks, Count most) {
    const Partition own = database_of(ranks, rows).rows;
    return tally_classes(ranks, own.size(), most, [&](Count row, Itemset& key) {
      key.assign(own[row].begin(), own[row].end());
      return 1;
    });
  };
  const auto classes = tally(world(), 31);
  REQUIRE(classes == tally({}, 31));
  for (Count place = 0; place < classes->size(); ++place) {
    CHECK(classes->counts[place] ==
          std::ranges::count(rows, Itemset((*classes)[place].begin(), (*classes)[place].end())));
  }
  CHECK_FALSE(tally(world(), classes->size() - 1));
}

TEST_CASE("counts, secrets, cost and prices that follow each edit equal those worked out afresh") {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    Random random({seed});
    Parts parts(trial_with_depths(random));
    Objective& objective = parts.state.objective;
    parts.state.load({}, 2);
    for (int round = 0; round < 40; ++round) {
      const std::size_t mark = parts.state.mark();
      for (int step = 0; step < 1 + round % 3; ++step) parts.take_random_step(random);
      if (round % 5 == 0) parts.state.roll_back(mark);
      REQUIRE(objective.counts() == counts_after(parts.state.plan(), parts.space));

      Objective fresh(parts.ledger, parts.settings, objective.counts());
      fresh.restart(2);
      CHECK(objective.score().side_effects == fresh.score().side_effects);
      CHECK(objective.score().smooth == Approx(fresh.score().smooth).margin(1e-3));
      std::vector<SecretId> exposed = objective.exposed();
      std::ranges::sort(exposed);
      CHECK(exposed == fresh.exposed());
      objective.price(3);
      fresh.price(3);
      double largest_error = 0;
      for (Entry entry = 0; entry < parts.ledger.itemsets.size(); ++entry) {
        largest_error = std::max(largest_error, std::abs(objective.price_of(entry) - fresh.price_of(entry)));
      }
      CHECK(largest_error < 1e-3);
    }
  }
}

TEST_CASE("a price is what the smooth cost gains when a count falls") {
  constexpr double smoothing = 60;
  constexpr Count step = 5;  // the confidence of 3/5 then moves a threshold by whole rows
  Random random({3});
  const Parts parts(Trial(random_rows(random, 1500, 5, 0.8), {{{0}, {1}}, {{1}, {0}}, {{2}, {3}}}, 200, {3, 5}));
  const auto cost_with = [&](Entry entry, Count change) {
    std::vector<Count> counts = parts.space.counts;
    counts[entry] += change;
    Objective objective(parts.ledger, parts.settings, counts);
    objective.restart(smoothing);
    return objective.score().smooth;
  };
  Objective objective(parts.ledger, parts.settings, parts.space.counts);
  objective.price(smoothing);
  REQUIRE(parts.ledger.priced_entries > 5);
  for (Entry entry = 0; entry < parts.ledger.priced_entries; ++entry) {
    const double slope = (cost_with(entry, -step) - cost_with(entry, step)) / (2 * step);
    CHECK(objective.price_of(entry) == Approx(slope).epsilon(0.05).margin(5e-4));
  }
}

TEST_CASE("a plan gives the rows its counts, and loading it gives the same state whatever came before") {
  Random random({4});
  Parts parts(trial_with_depths(random));
  for (int step = 0; step < 60; ++step) parts.take_random_step(random);
  const Plan plan = parts.state.plan();
  const std::vector<Count> counts = parts.state.objective.counts();
  const Count edits = parts.state.edits();
  const Rows release = parts.release();
  for (Entry entry = 0; entry < parts.ledger.priced_entries; ++entry)
    CHECK(counts[entry] == rows_holding(release, parts.ledger[entry]));

  for (int step = 0; step < 60; ++step) parts.take_random_step(random);
  parts.state.load(unpacked_plan(packed_plan(plan)), 1);
  CHECK(parts.state.plan() == plan);
  CHECK(parts.state.objective.counts() == counts);
  CHECK(parts.state.edits() == edits);
}

TEST_CASE("the decoder hides every secret, by the item that it is told to take") {
  Trial trial;
  trial.secrets = {rule_of("a>b")};
  for (const Item victim : items_of("ab")) {
    Parts parts(trial);
    Random random({5});
    CandidateEdits candidates(parts.state, random);
    Decoder decoder(parts.state, candidates, random, [] { return Urgency::none; });
    decoder.insist(0, victim);
    REQUIRE(decoder.decode({}));
    const Rows release = parts.release();
    CHECK_FALSE(brute_force_rules(release, trial.thresholds_for(release)).contains(rule_of("a>b")));
    CHECK(rows_holding(release, {&victim, 1}) == rows_holding(trial.rows, {&victim, 1}) - parts.state.edits());
    CHECK(Moves(parts.state, candidates, decoder, random).victim_of(0) == victim);
  }
}

TEST_CASE("the changes of one island can be repeated on another") {
  Random random({6});
  const Trial trial = trial_with_depths(random);
  Parts first(trial);
  Parts second(trial);
  for (int step = 0; step < 30; ++step) first.take_random_step(random);
  second.state.load(first.state.plan(), 1);
  const std::size_t mark = first.state.mark();
  for (int step = 0; step < 30; ++step) first.take_random_step(random);
  CandidateEdits candidates(second.state, random);
  Decoder decoder(second.state, candidates, random, [] { return Urgency::none; });
  Moves(second.state, candidates, decoder, random).repeat(first.state.changes_since(mark));
  CHECK(second.release() == first.release());
}

TEST_CASE("a merge goes on for as long as the improvements that are left are worth it") {
  Random random({7});
  Trial trial(random_rows(random, 2000, 12, 0.4), {}, 120, {2, 5});
  for (Item item = 0; item < 12; item += 2) trial.secrets.push_back({{item}, {item + 1}});
  Parts parts(trial);
  const Targets targets(parts.space);
  Refiner refiner(parts.space, targets, parts.memory, [] { return Urgency::none; });
  const Agent first = refiner.join_parts({}, 1);
  const Stage stage{.elapsed = 0.5, .work = 1'000'000, .leader = first.merit};
  std::vector<IslandResult> results(8);
  for (std::size_t key = 0; key < results.size(); ++key) results[key] = refiner.refine({&first}, stage, true, key);
  const double best_alone = std::ranges::min(results, {}, [](const auto& one) { return one.last.cost; }).last.cost;

  parts.settings.short_merge = 0;
  parts.settings.merge_gain = 1e9;
  CHECK(refiner.merge(results, stage, 1).last.cost == Approx(best_alone));
  parts.settings.merge_gain = 0.01;
  CHECK(refiner.merge(results, stage, 1).last.cost < best_alone - 0.1);
}

}  // namespace ruleveil::test
