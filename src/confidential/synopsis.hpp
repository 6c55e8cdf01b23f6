#pragma once

#include "confidential/grouping.hpp"

namespace ruleveil::confidential {

struct Padding {
  Count group_size = 10;
  Count fake_length = 0;  // zero for the usual one
};

// All that the owner keeps of a batch's fake rows. Items with noise are cut into blocks, and an item is in as many of
// its block's fakes as its noise says, always the first ones.
struct Synopsis {
  std::vector<Count> noise;  // by item; later items have none
  std::vector<std::uint32_t> block;

  // The fake rows that hold a non-empty itemset.
  Count count_of(ItemSpan itemset) const;
  // The members of each block, by falling noise.
  std::vector<std::vector<Item>> blocks() const;
  Count row_count() const;
  // Appends the fake rows numbered `range.begin` to `range.end` - 1.
  void append_rows(Communicator::Range range, Partition& rows) const;
};

// Each item's block, when a block has at most `longest` items.
std::vector<std::uint32_t> blocks_for(const std::vector<Count>& noise, Count longest);

// The fakes of at most `longest` items that raise every item to the largest count of its group.
Synopsis plan_fakes(const Groups& groups, std::span<const Count> counts, Count longest);

// The mean length of a row, so that fakes do not stand out, but short enough for a server to list all subsets of one.
Count usual_fake_length(std::span<const Count> counts, Count rows);

}  // namespace ruleveil::confidential
