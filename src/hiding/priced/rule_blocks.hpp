#pragma once

#include <array>

#include "hiding/priced/lists.hpp"
#include "hiding/priced/subset_trie.hpp"

namespace ruleveil::priced {

// Rules over one itemset that all hold in the data, or all do not, as a run of RuleList::antecedents.
struct RuleRun {
  Entry whole = 0;
  std::uint32_t size = 0;
  float cost_if_held = 0;  // -1 for rules that would be lost, and 1 for ghosts; more if they stand for others
};

// The rules that a plan could lose or create.
struct RuleList {
  std::vector<RuleRun> runs;
  std::vector<Entry> antecedents;
  double settled = 0;  // those that are lost whatever the plan, and are left out
  bool is_sample = false;
};

// The rules in blocks of a few runs side by side, so that vector instructions can take one rule of each at a time.
// A block is also what is worked out again when one of its counts has changed.
struct RuleBlocks {
  static constexpr std::size_t lanes = 4;
  using Entries = std::array<Entry, lanes>;

  struct Block {
    Entries wholes;
    std::array<float, lanes> cost_if_held;
    float cost_if_none_holds = 0;
    std::uint32_t first = 0;  // its range of `antecedents`
    std::uint32_t last = 0;
  };

  RuleBlocks() = default;
  // Short lanes are filled up with the entry `filler`, which lies past all others.
  RuleBlocks(const RuleList& rules, Entry filler);

  std::vector<Block> blocks;
  std::vector<Entries> antecedents;
  Lists blocks_of_entry;
  double settled = 0;
};

}  // namespace ruleveil::priced
