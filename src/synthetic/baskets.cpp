#include "synthetic/baskets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

constexpr Count most_rows = 1'000'000'000'000;
constexpr Count most_items = 10'000'000;
constexpr Count most_patterns = 1'000'000;
constexpr double longest_mean_pattern = 100;

constexpr double inherited_share = 0.25;  // of a pattern's items, taken from the pattern before it
constexpr double greatest_loss = 0.4;     // a pattern loses each item from a basket with a chance of up to this
constexpr double impulse_share = 0.25;    // of the additions to a basket, which are one item of no pattern
constexpr Count rows_per_task = 1 << 13;

enum Stream : std::uint64_t { pattern_stream, length_stream, content_stream };

// Draws an index with a chance in proportion to its weight, in constant expected time.
class WeightedChoice {
 public:
  explicit WeightedChoice(std::vector<double> weights) : edges_(std::move(weights)) {
    std::partial_sum(edges_.begin(), edges_.end(), edges_.begin());
    const double total = edges_.back();
    for (double& edge : edges_) edge /= total;
    const std::size_t cells = std::bit_ceil(4 * edges_.size());
    for (std::size_t cell = 0; cell < cells; ++cell) {
      first_in_cell_.push_back(std::ranges::upper_bound(edges_, double(cell) / double(cells)) - edges_.begin());
    }
  }

  Count draw(Random& random) const {
    const double point = random.uniform();
    Count index = first_in_cell_[std::size_t(point * double(first_in_cell_.size()))];
    while (edges_[index] <= point) ++index;
    return index;
  }

 private:
  std::vector<double> edges_;
  std::vector<Count> first_in_cell_;
};

// Lengths from 1 to `longest`: one more than a Poisson number.
WeightedChoice lengths_around(double mean, Count longest) {
  const double rate = mean - 1;
  std::vector<double> weights = {0, std::exp(-rate)};
  const Count last = std::min(longest, Count(mean + 10 * std::sqrt(mean) + 10));
  for (Count extra = 1; extra < last; ++extra) {
    weights.push_back(std::exp(double(extra) * std::log(rate) - rate - std::lgamma(double(extra) + 1)));
  }
  return WeightedChoice(std::move(weights));
}

struct Pattern {
  std::vector<Item> items;  // in no order
  double loss = 0;
};

class Shop {
 public:
  explicit Shop(const BasketRecipe& recipe)
      : recipe_(recipe), lengths_(lengths_around(recipe.mean_length, recipe.items)), popularity_(plant_patterns()) {}

  Count length_of(Count row) const {
    Random random({recipe_.seed, length_stream, std::uint64_t(row)});
    return lengths_.draw(random);
  }

  // `taken` has a false for each item, and is left so.
  void fill(Count row, std::span<Item> basket, std::vector<char>& taken) const {
    Random random({recipe_.seed, content_stream, std::uint64_t(row)});
    std::size_t size = 0;
    const auto add = [&](Item item) {
      if (size < basket.size() && !std::exchange(taken[item], true)) basket[size++] = item;
    };
    while (size < basket.size()) {
      if (random.chance(impulse_share)) {
        add(Item(random.below(recipe_.items)));
        continue;
      }
      const Pattern& pattern = patterns_[popularity_.draw(random)];
      for (const Item item : pattern.items) {
        if (!random.chance(pattern.loss)) add(item);
      }
    }
    for (const Item item : basket) taken[item] = false;
    std::ranges::sort(basket);
  }

 private:
  // Fills patterns_, and gives them exponentially distributed weights.
  WeightedChoice plant_patterns() {
    Random random({recipe_.seed, pattern_stream});
    const WeightedChoice lengths = lengths_around(recipe_.mean_pattern_length, recipe_.items);
    std::vector<double> weights;
    std::vector<Item> previous;
    while (Count(patterns_.size()) < recipe_.patterns) {
      std::vector<Item> items;
      for (const Count length = lengths.draw(random); Count(items.size()) < length;) {
        const bool inherited = !previous.empty() && random.chance(inherited_share);
        const Item item = inherited ? previous[random.below(previous.size())] : Item(random.below(recipe_.items));
        if (std::ranges::find(items, item) == items.end()) items.push_back(item);
      }
      patterns_.push_back({items, greatest_loss * random.uniform()});
      weights.push_back(-std::log(1 - random.uniform()));
      previous = std::move(items);
    }
    return WeightedChoice(std::move(weights));
  }

  BasketRecipe recipe_;
  std::vector<Pattern> patterns_;
  WeightedChoice lengths_;
  WeightedChoice popularity_;
};

template <class Number>
void check_range(std::string_view option, Number value, Number most) {
  if (!(value >= 1 && value <= most)) {
    throw input_error(fmt::format("{} must be from 1 to {}, not {}", option, most, value));
  }
}

Dictionary numbered_items(Count items) {
  std::vector<std::string> names(items);
  for (Count item = 0; item < items; ++item) names[item] = std::to_string(item + 1);
  return Dictionary(std::move(names));
}

// Lengths come first, so that the items are written once, in place.
Partition make_rows(const BasketRecipe& recipe, Communicator::Range share) {
  const Shop shop(recipe);
  Partition rows{
      .offsets = std::vector<Count>(share.end - share.begin + 1), .first_row = share.begin, .total_rows = recipe.rows};
  parallel_blocks(rows.size(), rows_per_task, [&](Count begin, Count end, int /*thread*/) {
    for (Count row = begin; row < end; ++row) rows.offsets[row + 1] = shop.length_of(rows.first_row + row);
  });
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  rows.items.resize(rows.offsets.back());
  std::vector<std::vector<char>> taken(thread_count());
  parallel_blocks(rows.size(), rows_per_task, [&](Count begin, Count end, int thread) {
    taken[thread].resize(recipe.items);
    for (Count row = begin; row < end; ++row) {
      shop.fill(rows.first_row + row, std::span(rows.items).subspan(rows.offsets[row], rows[row].size()),
                taken[thread]);
    }
  });
  return rows;
}

}  // namespace

Database generate_baskets(const Communicator& ranks, const BasketRecipe& recipe) {
  check_range("--rows", recipe.rows, most_rows);
  check_range("--items", recipe.items, most_items);
  check_range("--mean-length", recipe.mean_length, double(recipe.items));
  check_range("--patterns", recipe.patterns, most_patterns);
  check_range("--pattern-length", recipe.mean_pattern_length, longest_mean_pattern);
  Database database;
  ranks.agree([&] { database = {numbered_items(recipe.items), make_rows(recipe, ranks.share_of(recipe.rows))}; });
  return database;
}

}  // namespace ruleveil
