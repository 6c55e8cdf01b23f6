#include <algorithm>

#include "hiding/published/gene_scorer.hpp"
#include "support/catch.hpp"
#include "support/world.hpp"
#include "trial.hpp"

namespace ruleveil::test {
namespace {

Trial random_example(Random& random) {
  Trial example{random_rows(random, 60, 6, 0.6), {}, 6, {6, 10}};
  const std::set<Rule> rules = brute_force_rules(example.rows, example.thresholds_for(example.rows));
  example.secrets.assign(rules.begin(), rules.end());
  random.shuffle(example.secrets);
  example.secrets.resize(std::min<std::size_t>(3, rules.size()));
  std::ranges::sort(example.secrets);
  return example;
}

Objectives objectives_by_mining(const Trial& example, const Rows& release) {
  const Thresholds thresholds = example.thresholds_for(release);
  const auto slack = [&](const Rule& rule) {
    return thresholds.slack({rows_holding(release, rule.whole()), rows_holding(release, rule.antecedent)});
  };
  Objectives scores(objective::count);
  std::set<Rule> before = brute_force_rules(example.rows, thresholds);
  std::set<Rule> after = brute_force_rules(release, thresholds);
  for (const Rule& secret : example.secrets) {
    before.erase(secret);
    scores[objective::visible] += Count(after.erase(secret));
    scores[objective::distance] += std::max<Count>(0, slack(secret) + 1);
  }
  for (const Rule& rule : before) {
    scores[objective::lost] += Count(after.erase(rule) == 0);
    scores[objective::distance] += std::max<Count>(0, -slack(rule));
  }
  scores[objective::ghost] = std::ssize(after);
  for (std::size_t row = 0; row < release.size(); ++row) {
    scores[objective::rows_changed] += Count(release[row] != example.rows[row]);
  }
  return scores;
}

}  // namespace

TEST_CASE("enumerating the running example's genes gives its published front", "[ranks]") {
  Dealt dealt(world(), {});
  const GenePool pool = choose_genes(world(), dealt.problem, {});
  std::string genes;
  for (const Edit& gene : pool.genes) genes += std::to_string(pool.global_rows[gene.row] + 1) + char('a' + gene.item);
  REQUIRE(genes == "1b1c2b2c3b4b4c5b7b7c8c10c");

  std::vector strings(4096, BitString(12));
  for (std::size_t bits = 0; bits < strings.size(); ++bits) strings[bits].words[0] = bits;
  const std::vector<Objectives> scores = GeneScorer(dealt.runtime, dealt.problem, pool).score(strings);
  CHECK(scores.front() == Objectives{2, 0, 3, 0, 0});
  std::vector<Objectives> front;
  for (const Objectives& score : scores) offer_to_archive(front, score);
  CHECK(front == std::vector<Objectives>{{0, 0, 0, 1, 3}, {0, 1, 1, 0, 3}, {0, 2, 2, 0, 2}});
}

TEST_CASE("both published cuckoos reach the running example's optimum") {
  const Trial example;
  Dealt dealt(Communicator(), example);
  dealt.request.tuning = {{"row-limit", "off"}, {"dsr-start", "off"}};
  for (dealt.request.seed = 1; dealt.request.seed <= 5; ++dealt.request.seed) {
    const HidingPlan first = dealt.plan("coa4arh");
    CHECK(first.account.pareto_front == std::vector<std::vector<double>>{{0, 0, 0}});
    CHECK(first.edits.size() == 4);
    const HidingPlan improved = dealt.plan("pbse-qp-icoa");
    CHECK(objectives_by_mining(example, dealt.after(improved.edits)) == Objectives{0, 0, 0, 1, 3});
    CHECK(improved.account.pareto_front.front() == std::vector<double>{0, 0, 0, 1.0 / 6, 0.3});
  }
}

TEST_CASE("a cuckoo's objectives equal those from mining again", "[ranks]") {
  Random random({GENERATE(1U, 2U, 3U, 4U)});
  const Count insertion_rows = GENERATE(0, 4);
  const Trial example = random_example(random);
  Dealt dealt(world(), example);
  const GenePool pool = choose_genes(world(), dealt.problem, {random.chance(0.5), insertion_rows});
  REQUIRE(pool.insertion_rows == insertion_rows);
  const GeneScorer scorer(dealt.runtime, dealt.problem, pool);
  for (const double density : {0.1, 0.5, 1.0}) {
    BitString cuckoo(std::ssize(pool.genes));
    for (Count gene = 0; gene < std::ssize(pool.genes); ++gene) {
      if (random.chance(density)) cuckoo.flip(gene);
    }
    const Rows release = dealt.after(local_edits(pool, cuckoo, dealt.data.rows));
    CHECK(std::ranges::none_of(release, &Itemset::empty));
    CHECK(scorer.score({&cuckoo, 1}).front() == objectives_by_mining(example, release));
  }
}

TEST_CASE("a rule that holds in no chunk alone still counts as visible", "[ranks]") {
  Dealt dealt(world(), {rows_of("ab ab c c c c c c c c ab ab ab ab ab a a a a c"), {rule_of("a>b")}, 6, {6, 10}});
  const GenePool pool = choose_genes(world(), dealt.problem, {.row_limit = true});
  CHECK(pool.genes.size() == 3);
  const BitString untouched(3);
  CHECK(GeneScorer(dealt.runtime, dealt.problem, pool).score({&untouched, 1}).front()[objective::visible] == 1);
}

TEST_CASE("the published cuckoos give one sound answer on any number of ranks", "[ranks]") {
  Random random({7});
  const Trial two_rows{rows_of("ab ab"), {rule_of("a>b"), rule_of("b>a")}, 1, {1, 2}};
  for (const Trial& example : {random_example(random), two_rows}) {
    Dealt alone(Communicator(), example);
    Dealt shared(world(), example);
    alone.request.tuning = shared.request.tuning = {{"insertion", "on"}, {"iterations", "8"}};
    for (const char* method : {"coa4arh", "pbse-qp-icoa"}) {
      const Rows release = shared.after(shared.plan(method).edits);
      CHECK(release == alone.after(alone.plan(method).edits));
      CHECK(objectives_by_mining(example, release)[objective::visible] == 0);
      CHECK(std::ranges::none_of(release, &Itemset::empty));
    }
  }
}

TEST_CASE("DSR finishes a search that leaves a rule visible, and the account says so") {
  const Trial example{Rows(30, items_of("ab")), {rule_of("a>b")}, 1, {1, 100}};
  Dealt dealt(Communicator(), example);
  dealt.request.tuning = {{"dsr-start", "off"}, {"iterations", "0"}};
  const HidingPlan plan = dealt.plan("coa4arh");
  CHECK(plan.account.notes.size() == 1);
  CHECK(dealt.after(plan.edits) == Rows(30, items_of("a")));
}

TEST_CASE("with no rule to hide, the published cuckoos change nothing") {
  Dealt dealt(Communicator(), {Trial().rows, {rule_of("d>e")}, 3, {7, 10}});
  CHECK(dealt.plan("pbse-qp-icoa").edits.empty());
}

}  // namespace ruleveil::test
