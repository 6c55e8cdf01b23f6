#include "hiding/depth_drawer.hpp"

#include <cmath>

#include "core/random.hpp"
#include "hiding/secret_rules.hpp"

namespace ruleveil {
namespace {

// It is mirrored at 0 and at 1, which keeps the draws even.
double strayed(double lasting, double fresh) {
  return 1 - std::abs(1 - std::abs(lasting + greatest_stray * (2 * fresh - 1)));
}

}  // namespace

DepthDrawer::Key::Key(std::uint64_t key, const Dictionary& names) : value(key) {
  for (const std::string& name : names.names()) {
    std::uint64_t& hash = hashes.emplace_back(key);
    for (const char byte : name) hash = hash_with(hash, std::uint8_t(byte));
  }
}

// The longer rules of a secret share its draw for the support, so that making the secret rare hides them all, and
// does not take it down to the deepest of many draws.
DepthDraws DepthDrawer::Key::draws(const RulePattern& secret, const Rule& rule) const {
  const auto hash_of = [&](ItemSpan items) {
    std::uint64_t hash = 0;
    for (const Item item : items) hash += item < hashes.size() ? hashes[item] : 0;
    return hash;
  };
  const auto draw = [&](ItemSpan first, ItemSpan second) {
    return Random({value, hash_of(first), hash_of(second)}).uniform();
  };
  const Itemset named = secret.named.whole();
  const double support = draw(has_two_sides(secret) ? named : rule.whole(), {});
  return {support, rule == secret.named ? support : draw(named, rule.antecedent)};
}

DepthDrawer::DepthDrawer(const Dictionary& names, const Criteria& criteria) : criteria_(criteria) {
  if (!criteria.depth_key) return;
  key_.emplace(*criteria.depth_key, names);
  if (criteria.lasting_key) lasting_key_.emplace(*criteria.lasting_key, names);
}

bool DepthDrawer::is_deep_already(std::size_t secret) const {
  return secret < criteria_.is_deep_already.size() && criteria_.is_deep_already[secret];
}

std::optional<DepthDraws> DepthDrawer::draws(std::size_t secret, const Rule& rule) const {
  if (!key_) return std::nullopt;
  if (is_deep_already(secret)) return DepthDraws{};
  const DepthDraws fresh = key_->draws(criteria_.secrets[secret], rule);
  if (!lasting_key_) return fresh;
  const DepthDraws lasting = lasting_key_->draws(criteria_.secrets[secret], rule);
  return DepthDraws{strayed(lasting.support, fresh.support), strayed(lasting.confidence, fresh.confidence)};
}

std::optional<DepthDraws> DepthDrawer::lasting_draws(std::size_t secret, const Rule& rule) const {
  if (!key_) return std::nullopt;
  return (lasting_key_ ? *lasting_key_ : *key_).draws(criteria_.secrets[secret], rule);
}

std::optional<DepthDraws> DepthDrawer::deepest_draws(std::size_t secret) const {
  const RulePattern& pattern = criteria_.secrets[secret];
  if (!key_ || has_two_sides(pattern) || is_deep_already(secret)) return draws(secret, pattern.named);
  return DepthDraws{1, 1};
}

Criteria at_least_depth(Criteria criteria) {
  criteria.is_deep_already.assign(criteria.secrets.size(), true);
  return criteria;
}

}  // namespace ruleveil
