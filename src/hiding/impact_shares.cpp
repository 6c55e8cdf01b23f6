#include "hiding/impact_shares.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace ruleveil {
namespace {

constexpr Count most_claims = 500'000;  // past this, an even sample of the rules stands for them all

// That a secret's edits may have caused the side effects of one itemset.
struct Claim {
  std::size_t secret = 0;
  std::size_t overlap = 0;  // the number of the set of items that the two have in common
};

struct Damage {
  double rules = 0;
  std::vector<Claim> claims;
};

// The lost and ghost rules over each itemset. The listed ones stand for any that are not.
std::map<Itemset, double> rules_by_itemset(const RuleTally& tally) {
  std::map<Itemset, double> rules;
  const auto add = [&](const std::vector<RuleFate>& listed, Count all) {
    for (const RuleFate& fate : listed) rules[fate.rule.whole()] += double(all) / double(listed.size());
  };
  add(tally.lost_examples, tally.lost);
  add(tally.ghost_examples, tally.ghost);
  return rules;
}

// Fills `overlaps` with the sets that the claims number.
std::vector<Damage> find_damages(const Verdict& verdict, std::span<const SecretEffort> secrets,
                                 std::span<const std::uint32_t> column_of, std::vector<Itemset>& overlaps) {
  std::map<std::uint32_t, std::vector<std::size_t>> by_column;
  for (std::size_t secret = 0; secret < secrets.size(); ++secret) {
    for (const Item item : secrets[secret].named) {
      if (secrets[secret].rows > 0) by_column[column_of[item]].push_back(secret);
    }
  }
  std::vector<std::span<const std::size_t>> by_item(verdict.dictionary.size());
  for (const Item item : verdict.changes.edited_items(verdict.dictionary)) by_item[item] = by_column[column_of[item]];

  const std::map<Itemset, double> rules = rules_by_itemset(verdict.tally);
  Count claims = 0;
  for (const auto& entry : rules) {
    for (const Item item : entry.first) claims += std::ssize(by_item[item]);
  }
  std::vector<Damage> damages;
  std::map<Itemset, std::size_t> numbers;
  Count seen = 0;
  for (const auto& entry : rules) {
    if (seen++ % (claims / most_claims + 1) != 0) continue;
    std::vector<std::size_t> claimants;
    for (const Item item : entry.first) claimants.insert(claimants.end(), by_item[item].begin(), by_item[item].end());
    std::ranges::sort(claimants);
    claimants.erase(std::unique(claimants.begin(), claimants.end()), claimants.end());
    Damage& damage = damages.emplace_back(Damage{entry.second});
    for (const std::size_t secret : claimants) {
      Itemset common;
      std::ranges::set_intersection(entry.first, secrets[secret].named, std::back_inserter(common));
      const auto known = numbers.try_emplace(common, overlaps.size());
      if (known.second) overlaps.push_back(common);
      damage.claims.push_back({secret, known.first->second});
    }
  }
  return damages;
}

// Whole numbers in about these proportions that add up to the total, unless all the weights are zero.
std::vector<Count> apportioned(Count total, const std::vector<double>& weights) {
  const double all = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<Count> parts;
  double running = 0;
  Count given = 0;
  for (const double weight : weights) {
    running += weight;
    parts.push_back(all == 0 ? 0 : std::llround(double(total) * running / all) - given);
    given += parts.back();
  }
  return parts;
}

}  // namespace

std::vector<SecretCost> share_side_effects(const ItemsetCounter& release, const Verdict& verdict,
                                           std::span<const SecretEffort> secrets,
                                           std::span<const std::uint32_t> column_of) {
  const Count total = verdict.tally.lost + verdict.tally.ghost;
  std::vector<Itemset> overlaps;
  const std::vector<Damage> damages = find_damages(verdict, secrets, column_of, overlaps);
  if (damages.empty() && total > 0) return {};
  const std::vector<Count> overlap_rows = release.count(std::move(overlaps));
  // Of the rows with the common items, the share that was edited for the secret.
  const auto strength_of = [&](const Claim& claim) {
    return double(secrets[claim.secret].rows) / double(secrets[claim.secret].rows + overlap_rows[claim.overlap]);
  };
  std::vector<double> weights(secrets.size());
  double unclaimed = 0;
  for (const Damage& damage : damages) {
    double all = 0;
    for (const Claim& claim : damage.claims) all += strength_of(claim);
    for (const Claim& claim : damage.claims) weights[claim.secret] += damage.rules * strength_of(claim) / all;
    if (damage.claims.empty()) unclaimed += damage.rules;
  }
  Count edited_rows = 0;
  for (const SecretEffort& secret : secrets) edited_rows += secret.rows;
  for (std::size_t secret = 0; secret < secrets.size(); ++secret)
    weights[secret] += unclaimed * double(secrets[secret].rows) / double(std::max<Count>(1, edited_rows));

  const std::vector<Count> parts = apportioned(total, weights);
  std::vector<SecretCost> costs;
  costs.reserve(secrets.size());
  for (std::size_t secret = 0; secret < secrets.size(); ++secret)
    costs.push_back({secrets[secret].line, parts[secret]});
  return costs;
}

}  // namespace ruleveil
