#include "hiding/rule_tally.hpp"

#include <algorithm>
#include <atomic>

#include "core/random.hpp"
#include "hiding/secret_index.hpp"
#include "mining/rules.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

constexpr Count itemsets_per_task = 64;
constexpr Count most_kept_examples = 1000;  // they only give a plot its background

// A rule by its positions in a table. The least are the most wanted.
struct Example {
  std::array<Count, 2> order{};
  Count whole_index = 0;
  Count antecedent_index = 0;

  auto operator<=>(const Example&) const = default;
};

Example by_strength(const RuleView& rule) {
  return {{-rule.counts.whole, rule.counts.antecedent}, rule.whole_index, rule.antecedent_index};
}

Example by_chance(const RuleView& rule) {
  return {{Count(hash_with(rule.whole_index, rule.antecedent_index))}, rule.whole_index, rule.antecedent_index};
}

// Keeps the `most` least examples, in a heap with the greatest on top.
void offer(std::vector<Example>& heap, const Example& example, Count most) {
  if (Count(heap.size()) == most) {
    if (most == 0 || heap.front() < example) return;
    std::ranges::pop_heap(heap);
    heap.pop_back();
  }
  heap.push_back(example);
  std::ranges::push_heap(heap);
}

// What becomes of one side's rules on the other side.
struct alignas(64) Fates {
  enum Figure { rules, sensitive, sensitive_left, vanished, unavoidable, figure_count };

  std::array<Count, figure_count> figures{};
  std::vector<Example> vanished_examples;
  std::vector<Example> kept_examples;
};

class Crossing {
 public:
  Crossing(const MinedSide& from, const MinedSide& to, const SecretIndex& secrets, const Criteria& criteria)
      : from_(from), to_(to), secrets_(secrets), criteria_(criteria), other_counts_(from.frequent.table().size()) {
    parallel_blocks(Count(other_counts_.size()), 1 << 12, [&](Count begin, Count end, int) {
      for (Count index = begin; index < end; ++index) {
        const auto place = to.frequent.find(from.frequent.table()[index]);
        if (place) other_counts_[index] = {to.frequent.table().counts[*place], to.antecedent_counts()[*place]};
      }
    });
  }

  // Tasks go round the ranks, because the long itemsets, which have most of the rules, lie together.
  Fates run(const Communicator& ranks) const {
    const auto itemsets = Count(other_counts_.size());
    const Count stride = itemsets_per_task * ranks.size();
    std::vector<Fates> by_thread(thread_count());
    std::atomic<Count> seen = 0;
    ranks.agree([&] {
      parallel_for((itemsets + stride - 1) / stride, [&](Count task, int thread) {
        const Count begin = std::min(itemsets, task * stride + ranks.rank() * itemsets_per_task);
        const Count end = std::min(itemsets, begin + itemsets_per_task);
        criteria_.limits.check_rules(seen += scan(begin, end, by_thread[thread]));
      });
    });
    Fates total;
    for (const Fates& part : by_thread) {
      std::ranges::transform(total.figures, part.figures, total.figures.begin(), std::plus());
    }
    ranks.sum(total.figures);
    criteria_.limits.check_rules(total.figures[Fates::rules]);
    total.vanished_examples = least_of(ranks, by_thread, &Fates::vanished_examples, criteria_.examples);
    total.kept_examples = least_of(ranks, by_thread, &Fates::kept_examples, kept_examples());
    return total;
  }

 private:
  Count kept_examples() const { return std::min(criteria_.examples, most_kept_examples); }

  // Returns how many rules it saw.
  Count scan(Count begin, Count end, Fates& fates) const {
    const Count before = fates.figures[Fates::rules];
    std::vector<const RulePattern*> nearby;
    Count current = -1;
    for_each_rule(from_.frequent, begin, end, from_.thresholds, criteria_.limits, [&](const RuleView& rule) {
      if (!from_.possible.empty() &&
          !from_.thresholds.holds({rule.counts.whole, from_.possible[rule.antecedent_index]})) {
        return;
      }
      if (rule.whole_index != current) secrets_.find_within(from_.frequent.table()[rule.whole_index], nearby);
      current = rule.whole_index;
      judge(rule, nearby, fates);
    });
    return fates.figures[Fates::rules] - before;
  }

  void judge(const RuleView& rule, const std::vector<const RulePattern*>& nearby, Fates& fates) const {
    ++fates.figures[Fates::rules];
    const RuleCounts other = {other_counts_[rule.whole_index].whole, other_counts_[rule.antecedent_index].antecedent};
    const bool survives =
        other.whole >= to_.thresholds.min_count && to_.thresholds.confidence.reached_by(other.whole, other.antecedent);
    const Secrecy secrecy = secrecy_of(rule, nearby);
    if (secrecy == Secrecy::covered) {
      ++fates.figures[Fates::sensitive];
      fates.figures[Fates::sensitive_left] += Count(survives);
      return;
    }
    fates.figures[Fates::unavoidable] += Count(secrecy == Secrecy::falls_with_a_secret);
    fates.figures[Fates::vanished] += Count(!survives);
    if (survives) {
      offer(fates.kept_examples, by_chance(rule), kept_examples());
    } else {
      offer(fates.vanished_examples, by_strength(rule), criteria_.examples);
    }
  }

  static std::vector<Example> least_of(const Communicator& ranks, const std::vector<Fates>& by_thread,
                                       std::vector<Example> Fates::*list, Count most) {
    std::vector<Example> local;
    for (const Fates& part : by_thread) {
      for (const Example& example : part.*list) offer(local, example, most);
    }
    std::vector<Example> least;
    for (const Example& example : ranks.all_gather(local)) offer(least, example, most);
    std::ranges::sort(least);
    return least;
  }

  const MinedSide& from_;
  const MinedSide& to_;
  const SecretIndex& secrets_;
  const Criteria& criteria_;
  std::vector<RuleCounts> other_counts_;  // of each itemset of `from_` in either role, or zero where `to_` lacks it
};

}  // namespace

std::optional<RuleCounts> MinedSide::counts_of(const Rule& rule) const {
  const Count whole = frequent.count_of(rule.whole());
  if (whole == 0) return std::nullopt;
  return RuleCounts{whole, antecedent_counts()[frequent.find(rule.antecedent).value()]};
}

RuleTally tally_rules(const Communicator& ranks, const MinedSide& data, const MinedSide& release, Item item_count,
                      const Criteria& criteria) {
  const SecretIndex secrets(criteria.secrets, item_count);
  const Fates forward = Crossing(data, release, secrets, criteria).run(ranks);
  const Fates backward = Crossing(release, data, secrets, criteria).run(ranks);
  const auto examples_of = [&](const std::vector<Example>& examples, const ItemsetTable& table) {
    std::vector<RuleFate> result;
    for (const Example& example : examples) {
      const ItemSpan antecedent = table[example.antecedent_index];
      const Rule rule = {{antecedent.begin(), antecedent.end()}, without(table[example.whole_index], antecedent)};
      result.push_back({rule, data.counts_of(rule), release.counts_of(rule)});
    }
    return result;
  };
  return {.rules = forward.figures[Fates::rules],
          .release_rules = backward.figures[Fates::rules],
          .sensitive = forward.figures[Fates::sensitive],
          .sensitive_left = forward.figures[Fates::sensitive_left],
          .release_sensitive = backward.figures[Fates::sensitive],
          .lost = forward.figures[Fates::vanished],
          .unavoidable = forward.figures[Fates::unavoidable],
          .ghost = backward.figures[Fates::vanished],
          .lost_examples = examples_of(forward.vanished_examples, data.frequent.table()),
          .ghost_examples = examples_of(backward.vanished_examples, release.frequent.table()),
          .kept_examples = examples_of(forward.kept_examples, data.frequent.table())};
}

}  // namespace ruleveil
