#include <algorithm>

#include "mining/frequent.hpp"
#include "selection/proposal.hpp"
#include "support/catch.hpp"
#include "support/examples.hpp"
#include "support/world.hpp"

namespace ruleveil::test {
namespace {

using namespace selection;

Proposal proposal_for(const Communicator& ranks, const Rows& rows, const SelectionRequest& request) {
  Runtime runtime = runtime_on(ranks);
  const Database data = database_of(ranks, rows);
  const ItemsetTable table = mine_frequent(runtime, data.rows, 26, request.thresholds.min_count, {});
  return propose_rules(ranks, data.rows, ItemsetIndex(table), request);
}

std::set<Rule> rules_in(const Proposal& proposal) {
  std::set<Rule> rules;
  for (const ProposedRule& proposed : proposal.rules) rules.insert(proposed.rule);
  return rules;
}

Rows planted_rows(std::uint64_t seed) {
  Random random({seed});
  const std::array<double, 3> rates = {0.30, 0.20, 0.15};
  Rows rows(400);
  for (Itemset& row : rows) {
    for (Item group = 0; group < 3; ++group) {
      const bool planted = random.chance(rates[group]);
      for (Item item = 3 * group; item < 3 * group + 3; ++item) {
        if (planted || random.chance(0.02)) row.push_back(item);
      }
    }
    for (const Item common : items_of("xy")) {
      if (random.chance(0.75)) row.push_back(common);
    }
  }
  return rows;
}

SelectionRequest three_rules() { return {.count = 3, .thresholds = {40, {7, 10}, {}}}; }

double best_of_triples(const SubsetValue& value) {
  double best = -3;
  for (Count third = 0; third < std::ssize(value.merits); ++third) {
    for (Count second = 0; second < third; ++second) {
      for (Subset triple = {0, second, third}; triple[0] < second; ++triple[0]) best = std::max(best, value.of(triple));
    }
  }
  return best;
}

}  // namespace

TEST_CASE("the worked example gives two different facts", "[ranks]") {
  const Proposal proposal = proposal_for(world(), rows_of("ab ab ab ab cd cd cd c e e"),
                                         {.count = 2, .thresholds = {3, {7, 10}, {}}, .pool = 2});
  CHECK(proposal.candidates.threshold == 75);
  CHECK(proposal.candidates.found == 4);
  CHECK(proposal.value == Approx(1.2614).margin(1e-4));
  REQUIRE(proposal.rules.size() == 2);
  const ProposedRule& first = proposal.rules[0];
  CHECK(first.rule.whole() == items_of("ab"));
  CHECK(first.shortest_duplicates == std::vector<Rule>{{first.rule.consequent, first.rule.antecedent}});
  const ProposedRule& second = proposal.rules[1];
  CHECK(second.rule == rule_of("d>c"));
  CHECK(second.scores.fitness == Approx(0.875));
  CHECK(second.scores.cohesion == Approx(0.6364).margin(1e-4));
  CHECK(second.scores.owed == 1);
  CHECK(second.cohesive == items_of("cd"));
}

TEST_CASE("one rule comes from each planted set, and the search is close to enumeration") {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Rows rows = planted_rows(seed);
    const Proposal proposal = proposal_for(Communicator(), rows, three_rules());
    for (const std::string_view planted : {"abc", "def", "ghi"}) {
      const auto is_within = [&](const Rule& rule) { return contains_all(items_of(planted), rule.whole()); };
      CHECK(std::ranges::count_if(rules_in(proposal), is_within) == 1);
    }
    if (seed > 5) continue;
    Runtime runtime = runtime_on(Communicator());
    const Partition all = database_of(runtime.ranks, rows).rows;
    const SubsetValue value =
        value_of_choices(runtime.ranks, all, mine_frequent(runtime, all, 26, 40, {}), proposal.candidates.kept, 1);
    const double optimum = best_of_triples(value);
    CHECK(value.of(search_subsets(value, 3, seed)) >= 0.98 * optimum);
    CHECK(proposal.value >= 0.99 * optimum);
  }
}

TEST_CASE("without penalties the proposal is the most cohesive rules") {
  SelectionRequest request = three_rules();
  request.overlap_weight = request.cost_weight = 0;
  Proposal proposal = proposal_for(Communicator(), planted_rows(1), request);
  std::vector<Candidate>& candidates = proposal.candidates.kept;
  std::ranges::sort(candidates, std::greater{}, &Candidate::cohesion);
  CHECK(candidates.front().cohesion == 1);
  CHECK(candidates.back().cohesion >= 0);
  for (Count place = 0; place < 3; ++place) CHECK(proposal.rules[place].scores.cohesion == candidates[place].cohesion);
}

TEST_CASE("a larger pool lowers the threshold and only adds candidates") {
  SelectionRequest request = three_rules();
  request.pool = 1;
  const Candidates few = proposal_for(Communicator(), planted_rows(2), request).candidates;
  request.pool = 40;
  const Candidates many = proposal_for(Communicator(), planted_rows(2), request).candidates;
  CHECK(many.threshold < few.threshold);
  const auto positions = [](const Candidate& rule) { return std::pair(rule.whole, rule.antecedent); };
  CHECK(std::ranges::includes(many.kept, few.kept, {}, positions, positions));
}

TEST_CASE("every proposed rule holds an anchor, and none is proposed if no rule does") {
  SelectionRequest request = three_rules();
  request.anchors = items_of("g");
  const std::set<Rule> rules = rules_in(proposal_for(Communicator(), planted_rows(3), request));
  CHECK(rules.size() == 3);
  for (const Rule& rule : rules) CHECK(contains(rule.whole(), request.anchors[0]));
  request.anchors = items_of("z");
  CHECK(proposal_for(Communicator(), planted_rows(3), request).rules.empty());
}

TEST_CASE("more candidates than are kept give one proposal on any number of ranks", "[ranks]") {
  Random random({1});
  const Rows rows = random_rows(random, 100, 9, 0.95);
  const SelectionRequest request{.count = 4, .thresholds = {2, {1, 10}, {}}, .pool = 400};
  const Proposal alone = proposal_for(Communicator(), rows, request);
  REQUIRE(alone.candidates.found > 2 * Candidates::most_kept);
  CHECK(alone.candidates.kept.size() == Candidates::most_kept);
  CHECK(rules_in(proposal_for(world(), rows, request)) == rules_in(alone));
}

}  // namespace ruleveil::test
