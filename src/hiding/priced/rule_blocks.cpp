#include "hiding/priced/rule_blocks.hpp"

#include <algorithm>
#include <utility>

namespace ruleveil::priced {
namespace {

constexpr std::uint32_t longest_lane = 32;

struct Lane {
  RuleRun run;
  const Entry* antecedents = nullptr;
};

// Lanes of one length lie together, so that few need filling up, and keep the order of their itemsets.
std::vector<Lane> lanes_of(const RuleList& rules) {
  std::vector<Lane> lanes;
  const Entry* next = rules.antecedents.data();
  for (RuleRun run : rules.runs) {
    for (std::uint32_t left = run.size; left > 0; left -= run.size, next += run.size) {
      run.size = std::min(left, longest_lane);
      lanes.push_back({run, next});
    }
  }
  std::ranges::stable_sort(lanes, std::greater(), [](const Lane& lane) { return lane.run.size; });
  return lanes;
}

}  // namespace

RuleBlocks::RuleBlocks(const RuleList& rules, Entry filler) : settled(rules.settled) {
  const std::vector<Lane> all = lanes_of(rules);
  Entries fillers;
  fillers.fill(filler);
  std::vector<std::pair<Entry, std::uint32_t>> uses;
  std::vector<std::uint32_t> last_user(filler, std::numeric_limits<std::uint32_t>::max());
  for (std::size_t first = 0; first < all.size(); first += lanes) {
    const auto number = std::uint32_t(blocks.size());
    const auto use = [&](Entry entry) {
      if (std::exchange(last_user[entry], number) != number) uses.emplace_back(entry, number);
      return entry;
    };
    Block block{.wholes = fillers, .cost_if_held = {}, .first = std::uint32_t(antecedents.size())};
    block.last = block.first + all[first].run.size;
    antecedents.resize(block.last, fillers);
    for (std::size_t lane = 0; lane < std::min(lanes, all.size() - first); ++lane) {
      const RuleRun& run = all[first + lane].run;
      block.wholes[lane] = use(run.whole);
      block.cost_if_held[lane] = run.cost_if_held;
      block.cost_if_none_holds += std::max(0.0F, -run.cost_if_held) * float(run.size);
      for (std::uint32_t rule = 0; rule < run.size; ++rule) {
        antecedents[block.first + rule][lane] = use(all[first + lane].antecedents[rule]);
      }
    }
    blocks.push_back(block);
  }
  blocks_of_entry = Lists(filler, uses);
}

}  // namespace ruleveil::priced
