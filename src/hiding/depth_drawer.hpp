#pragma once

#include "hiding/criteria.hpp"
#include "hiding/demand.hpp"
#include "ruleveil/dictionary.hpp"

namespace ruleveil {

// How far one delivery's draw may lie from the lasting one.
inline constexpr double greatest_stray = 0.25;

// Draws the depths of the rules that the secrets cover. It goes by the items' names, since a release may number its
// items in another way. Without a depth key there are no draws. The criteria must outlive it.
class DepthDrawer {
 public:
  DepthDrawer(const Dictionary& names, const Criteria& criteria);

  // `secret` is a position in Criteria::secrets. With a lasting key, the draws stray a little from the lasting ones:
  // new draws for each delivery would give all secrets the same mean depth, and fixed ones a depth that never varies.
  std::optional<DepthDraws> draws(std::size_t secret, const Rule& rule) const;
  // Those that are the same in every delivery.
  std::optional<DepthDraws> lasting_draws(std::size_t secret, const Rule& rule) const;
  // No rule that the secret covers has a deeper draw for its support.
  std::optional<DepthDraws> deepest_draws(std::size_t secret) const;

 private:
  struct Key {
    Key(std::uint64_t key, const Dictionary& names);
    DepthDraws draws(const RulePattern& secret, const Rule& rule) const;

    std::uint64_t value;
    std::vector<std::uint64_t> hashes;  // by item
  };
  bool is_deep_already(std::size_t secret) const;

  const Criteria& criteria_;
  std::optional<Key> key_;
  std::optional<Key> lasting_key_;
};

// The same criteria, but asking of every secret only the least depth that a draw can give.
Criteria at_least_depth(Criteria criteria);

}  // namespace ruleveil
