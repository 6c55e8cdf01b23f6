#include "mining/search.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

#include "mining/indexed_rows.hpp"
#include "parallel/rows.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::mining {
namespace {

constexpr int every_rank = -1;

// Rows that all end in one code.
class WholeRows {
 public:
  WholeRows(CodedRows rows, Code code) : rows_(std::move(rows)), code_(code) {
    for_each_row(rows_, [&](Code, std::span<const Code> codes) { heads_.push_back(codes.data() - 1 - rows_.data()); });
    run_ = {rows_.data(), heads_};
  }
  Prefixes prefixes() const { return {code_, {&run_, 1}, Count(rows_.size())}; }

 private:
  CodedRows rows_;
  Code code_;
  std::vector<std::uint32_t> heads_;
  Run run_;
};

// The largest task first, each to the rank with the least so far. A task too large for one rank goes to all.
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

class Search {
 public:
  Search(Runtime& runtime, SearchGoal& goal, const SearchSizes& sizes)
      : ranks_(runtime.ranks), progress_(runtime.progress), goal_(goal), sizes_(sizes) {
    for (int thread = 0; thread < thread_count(); ++thread) searchers_.emplace_back(goal);
  }

  // The rows are this rank's part of those that hold the node.
  Branches below(const Node& node, std::vector<CodedRows> blocks) {
    const auto codes = Code(node.extensions.size());
    std::optional<IndexedRows> rows;
    ranks_.agree([&] { rows.emplace(std::move(blocks), codes, sizes_.listed); });
    if (node.depth == 0) {
      const Count most = std::numeric_limits<std::int32_t>::max();
      sizes_.gathered = std::clamp(ranks_.sum(rows->words()) / ranks_.size(), std::min(sizes_.gathered, most), most);
    }
    std::vector<Count> words = rows->prefix_words();
    ranks_.maximum(words);
    Branches branches;
    for (Code first = 0; first < codes;) {
      first = ranks_.size() == 1 ? search_alone(node, *rows, first, branches)
                                 : search_round(node, *rows, words, first, branches);
      if (node.depth == 0) progress_.advance(first, codes);
    }
    return branches;
  }

 private:
  // Nothing has to be sent, so each thread searches the rows where they lie.
  Code search_alone(const Node& node, IndexedRows& rows, Code first, Branches& branches) {
    const Code last = rows.prepare(first, first + 1);
    branches.resize(last);
    // Each thread may copy the rows of its item, which in dense data are most of them.
    const Count largest = *std::ranges::max_element(rows.prefix_words()) + 1;
    const Count copies = std::max(2 * rows.words(), 16 * sizes_.gathered) / largest;
    std::atomic<Code> next = first;
    parallel_for(std::clamp<Count>(copies, 1, thread_count()), [&](Count worker, int) {
      std::vector<Run> runs;
      for (Code code = next++; code < last; code = next++) {
        branches[code] = searchers_[worker].search(node, rows.prefixes(code, runs));
      }
    });
    return last;
  }

  // Sends the prefixes of some codes to the ranks that search them.
  Code search_round(const Node& node, IndexedRows& rows, const std::vector<Count>& words, Code first,
                    Branches& branches) {
    // Rare partners are weeded out before sending wherever the counts take less room than the rows.
    std::vector<Count> counters = {0};
    Code last = first;
    for (Count sent = 0; last < words.size() && sent < sizes_.round && counters.back() < sizes_.counters; ++last) {
      sent += words[last];
      counters.push_back(counters.back() + (words[last] > last ? last : 0));
    }
    std::vector<CodedRows> parts = thinned(rows, first, counters);
    std::vector<Count> sizes;
    for (const CodedRows& part : parts) sizes.push_back(Count(part.size()));
    ranks_.sum(sizes);
    const std::vector<int> owners = deal(sizes, ranks_.size(), sizes_.gathered);
    Branches found = search_dealt(node, first, owners, parts);
    for (Code task = 0; task < owners.size(); ++task) {
      if (owners[task] != every_rank) {
        branches.push_back(std::move(found[task]));
        continue;
      }
      for (auto& branch : search_together(node, {std::move(parts[task]), first + task})) {
        branches.push_back(std::move(branch));
      }
    }
    goal_.check(ranks_.sum(goal_.itemsets), ranks_.sum(goal_.steps));
    return last;
  }

  std::vector<CodedRows> thinned(IndexedRows& rows, Code first, const std::vector<Count>& counters) {
    const auto tasks = Count(counters.size()) - 1;
    const auto counts_of = [&](Count task) {
      return std::span(counts_).subspan(counters[task], counters[task + 1] - counters[task]);
    };
    ranks_.agree([&] {
      rows.prepare(first, first + tasks);
      counts_.resize(counters.back());
      parallel_for(tasks, [&](Count task, int) {
        std::vector<Run> runs;
        if (!counts_of(task).empty()) tally(rows.prefixes(first + task, runs), counts_of(task));
      });
    });
    ranks_.sum(counts_);
    std::vector<CodedRows> parts(tasks);
    ranks_.agree([&] {
      parallel_for(tasks, [&](Count task, int thread) {
        std::vector<Run> runs;
        const Prefixes prefixes = rows.prefixes(first + task, runs);
        parts[task] = counts_of(task).empty() ? copy_of(prefixes) : searchers_[thread].thin(prefixes, counts_of(task));
      });
    });
    return parts;
  }

  Branches search_dealt(const Node& node, Code first, const std::vector<int>& owners, std::vector<CodedRows>& parts) {
    std::vector<CodedRows> outgoing(ranks_.size());
    std::vector<Code> mine;
    for (Code task = 0; task < owners.size(); ++task) {
      if (owners[task] == ranks_.rank()) mine.push_back(task);
      if (owners[task] == ranks_.rank() || owners[task] == every_rank) continue;
      const CodedRows part = std::move(parts[task]);
      outgoing[owners[task]].push_back(Code(part.size()));
      outgoing[owners[task]].insert(outgoing[owners[task]].end(), part.begin(), part.end());
    }
    std::vector<CodedRows> incoming = ranks_.exchange(std::move(outgoing));
    Branches found(owners.size());
    ranks_.agree([&] {
      for (CodedRows& received : incoming) {
        const CodedRows message = std::move(received);
        auto task = mine.begin();
        for (auto size = message.begin(); size != message.end(); size += *size + 1, ++task) {
          parts[*task].insert(parts[*task].end(), size + 1, size + 1 + *size);
        }
      }
      parallel_for(Count(mine.size()), [&](Count place, int thread) {
        const Code task = mine[place];
        found[task] = searchers_[thread].search(node, WholeRows(std::move(parts[task]), first + task).prefixes());
      });
    });
    return found;
  }

  // The ranks take one step together, each keeping its own rows, and deal out the smaller tasks below it.
  Branches search_together(const Node& parent, const WholeRows& rows) {
    std::vector<Count> counts(rows.prefixes().code);
    if (Count{parent.depth} + 1 < goal_.limits.max_length) tally(rows.prefixes(), counts);
    ranks_.sum(counts);
    SearchGoal uncounted{goal_.min_count, goal_.limits, goal_.every_member};
    DepthFirst::Descent descent;
    ranks_.agree(
        [&] { descent = DepthFirst(ranks_.is_root() ? goal_ : uncounted).descend(parent, rows.prefixes(), counts); });
    std::vector<CodedRows> blocks(1);
    blocks[0] = std::move(descent.rows);
    Branches branches = below(descent.node, std::move(blocks));
    branches.insert(branches.begin(), ranks_.is_root() ? descent.steps : std::vector<Step>());
    return branches;
  }

  const Communicator& ranks_;
  Progress& progress_;
  SearchGoal& goal_;
  SearchSizes sizes_;
  std::deque<DepthFirst> searchers_;
  std::vector<Count> counts_;
};

// Every rank has the same number of branches, and each branch has its steps on one rank.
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

}  // namespace

Branches search_itemsets(Runtime& runtime, const Partition& rows, Item item_count, SearchGoal& goal,
                         const SearchSizes& sizes) {
  const std::vector<Count> counts = count_items(runtime.ranks, rows, item_count);
  std::vector<Item> items;
  for (Item item = 0; item < item_count; ++item) {
    if (counts[item] >= goal.min_count) items.push_back(item);
  }
  std::ranges::stable_sort(items, [&](Item left, Item right) { return counts[left] > counts[right]; });
  Node root;
  for (const Item item : items) root.extensions.push_back({item, counts[item]});
  std::vector<CodedRows> blocks;
  runtime.ranks.agree([&] {
    if (goal.limits.max_length > 1) blocks = code_rows(rows, item_count, items, sizes.block);
  });
  Branches branches = Search(runtime, goal, sizes).below(root, std::move(blocks));
  share(runtime.ranks, branches);
  return branches;
}

}  // namespace ruleveil::mining
