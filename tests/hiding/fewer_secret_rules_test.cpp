#include "hiding/fewer_secret_rules.hpp"

#include <algorithm>

#include "support/catch.hpp"
#include "trial.hpp"

namespace ruleveil::test {
namespace {

// a>b has many longer rules, and x>y has few. Those with h are in too few rows to be exposed.
struct DenseSecrets {
  DenseSecrets() {
    rows.resize(9, items_of("abcdefg"));
    rows.resize(18, items_of("abcdefgh"));
    rows.resize(30, items_of("xyz"));
  }
  std::vector<SecretRule> all() const { return find_secret_rules({}, database_of({}, rows), criteria, {0.8}); }
  std::vector<SecretRule> within(double rules_of_row) const {
    return fewer_secret_rules(all(), criteria.secrets, std::ssize(rows), rules_of_row);
  }

  Rows rows;
  Criteria criteria{.thresholds = {std::nullopt, 10, Fraction{1, 2}},
                    .margin = {0, 1},
                    .secrets = {{.named = rule_of("a>b"), .covers_telling = true},
                                {.named = rule_of("x>y"), .covers_telling = true}}};
};

Count rules_of_secret(const std::vector<SecretRule>& rules, std::uint32_t secret) {
  return std::ranges::count(rules, secret, &SecretRule::secret);
}

Count rare_secrets(const std::vector<SecretRule>& rules) {
  return std::ranges::count_if(rules, [](const SecretRule& found) { return found.demand.asks_for_rarity(); });
}

}  // namespace

TEST_CASE("the secret rules stay as they are while a row holds few enough") {
  const auto rules = DenseSecrets().within(60);
  CHECK(rules_of_secret(rules, 0) == 128);
  CHECK(rare_secrets(rules) == 0);
}

TEST_CASE("the rules that only insertions could expose are the first to go") {
  const auto rules = DenseSecrets().within(50);
  CHECK(rules_of_secret(rules, 0) == 64);
  CHECK(std::ranges::all_of(rules, &SecretRule::is_exposed));
  CHECK(rare_secrets(rules) == 0);
}

TEST_CASE("then the secret with the most rules is made rare, and the others keep their rules") {
  const auto rules = DenseSecrets().within(10);
  REQUIRE(rules_of_secret(rules, 0) == 1);
  CHECK(rules.front().rule == rule_of("a>b"));
  CHECK(rules.front().demand.exposes({10, 30}));
  CHECK_FALSE(rules.front().demand.exposes({9, 9}));
  CHECK(rules_of_secret(rules, 1) == 4);
  CHECK(rare_secrets(rules) == 1);
}

TEST_CASE("a secret that spares a rule is never made rare, and makes no other secret rare") {
  DenseSecrets dense;
  dense.criteria.secrets.front().spared = {rule_of("ac>b")};
  const auto rules = dense.within(10);
  CHECK(rules_of_secret(rules, 0) > 50);
  CHECK(rare_secrets(rules) == 0);
}

}  // namespace ruleveil::test
