#include "hiding/fewer_secret_rules.hpp"

#include <algorithm>
#include <numeric>

namespace ruleveil {
namespace {

// By secret: how often a row holds one of its rules, over all rows.
std::vector<double> holdings_of(const std::vector<SecretRule>& rules, std::size_t secrets) {
  std::vector<double> holdings(secrets);
  for (const SecretRule& found : rules) holdings[found.secret] += double(found.counts.whole);
  return holdings;
}

double total_of(const std::vector<double>& holdings) { return std::accumulate(holdings.begin(), holdings.end(), 0.0); }

// Marks the secrets with the most holdings, until those of the others are within the limit.
std::vector<bool> choose_rare_secrets(std::span<const RulePattern> secrets, const std::vector<double>& holdings,
                                      double most_holdings) {
  std::vector<std::size_t> order(secrets.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t secret) { return holdings[secret]; });
  std::erase_if(order, [&](std::size_t secret) { return !may_be_made_rare(secrets[secret]); });
  // The rules of the other secrets stay in any case, and must not make every secret rare for nothing.
  double left = 0;
  for (const std::size_t secret : order) left += holdings[secret];
  std::vector<bool> is_rare(secrets.size());
  for (auto secret = order.begin(); secret != order.end() && left > most_holdings; ++secret) {
    is_rare[*secret] = true;
    left -= holdings[*secret];
  }
  return is_rare;
}

}  // namespace

std::vector<SecretRule> fewer_secret_rules(std::vector<SecretRule> rules, std::span<const RulePattern> secrets,
                                           Count rows, double most_rules_of_row) {
  const double most_holdings = most_rules_of_row * double(rows);
  if (total_of(holdings_of(rules, secrets.size())) <= most_holdings) return rules;
  const auto is_named = [&](const SecretRule& found) { return found.rule == secrets[found.secret].named; };
  std::erase_if(rules, [&](const SecretRule& found) {
    return !is_named(found) && found.counts.whole < found.demand.least_count();
  });

  const std::vector<bool> is_rare = choose_rare_secrets(secrets, holdings_of(rules, secrets.size()), most_holdings);
  std::erase_if(rules, [&](const SecretRule& found) { return is_rare[found.secret] && !is_named(found); });
  for (SecretRule& found : rules) {
    if (is_rare[found.secret]) found.demand = found.demand.by_support_alone();
  }
  return rules;
}

}  // namespace ruleveil
