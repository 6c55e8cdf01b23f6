#include "mining/dealing.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

namespace ruleveil::mining {

std::vector<int> deal(const std::vector<Count>& words, int ranks, Count most_words) {
  std::vector<Count> order(words.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](Count left, Count right) { return words[left] > words[right]; });
  struct Load {
    Count words = 0;
    int rank = 0;
    auto operator<=>(const Load&) const = default;
  };
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (int rank = 0; rank < ranks; ++rank) loads.push({0, rank});
  std::vector<int> owners(words.size(), every_rank);
  for (const Count task : order) {
    if (words[task] > most_words) continue;
    const Load least = loads.top();
    loads.pop();
    owners[task] = least.rank;
    loads.push({least.words + words[task] + 1, least.rank});
  }
  return owners;
}

std::vector<Code> send_to_owners(const Communicator& ranks, const std::vector<int>& owners,
                                 std::vector<CodedRows>& parts) {
  std::vector<CodedRows> outgoing(ranks.size());  // for each task, its size and then its rows
  std::vector<Code> mine;
  for (Code task = 0; task < owners.size(); ++task) {
    if (owners[task] == ranks.rank()) mine.push_back(task);
    if (owners[task] == ranks.rank() || owners[task] == every_rank) continue;
    const CodedRows part = std::move(parts[task]);
    outgoing[owners[task]].push_back(Code(part.size()));
    outgoing[owners[task]].insert(outgoing[owners[task]].end(), part.begin(), part.end());
  }
  for (CodedRows& received : ranks.exchange(std::move(outgoing))) {
    const CodedRows message = std::move(received);
    auto task = mine.begin();
    for (auto size = message.begin(); size != message.end(); size += *size + 1, ++task) {
      parts[*task].insert(parts[*task].end(), size + 1, size + 1 + *size);
    }
  }
  return mine;
}

void share(const Communicator& ranks, Branches& branches) {
  if (ranks.size() == 1) return;
  struct Extent {
    std::size_t branch = 0;
    Count steps = 0;
  };
  std::vector<Extent> extents;
  std::vector<Step> steps;
  for (std::size_t branch = 0; branch < branches.size(); ++branch) {
    const std::vector<Step> own = std::move(branches[branch]);
    if (!own.empty()) extents.push_back({branch, Count(own.size())});
    steps.insert(steps.end(), own.begin(), own.end());
  }
  steps = ranks.all_gather(steps);
  auto next = steps.begin();
  for (const Extent& extent : ranks.all_gather(extents)) {
    branches[extent.branch].assign(next, next + extent.steps);
    next += extent.steps;
  }
}

}  // namespace ruleveil::mining
