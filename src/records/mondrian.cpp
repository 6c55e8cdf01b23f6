#include "records/mondrian.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace ruleveil::records {
namespace {

struct Bar {
  Count key = 0;
  Count rows = 0;
};
using Histogram = std::vector<Bar>;  // by rising key, and with no empty bar

void sort_and_merge(Histogram& bars) {
  std::ranges::sort(bars, {}, &Bar::key);
  std::size_t kept = 0;
  for (const Bar bar : bars) {
    if (kept > 0 && bars[kept - 1].key == bar.key) {
      bars[kept - 1].rows += bar.rows;
    } else {
      bars[kept++] = bar;
    }
  }
  bars.resize(kept);
}

// Keys are below `key_count`. Counting is linear in the rows, and sorting serves where the keys far outnumber them.
template <class KeyOf>
Histogram histogram_of(const Communicator& ranks, std::span<const Count> rows, Count key_count, const KeyOf& key_of) {
  Histogram bars;
  if (key_count <= 16 * std::ssize(rows)) {
    std::vector<Count> counts(key_count);
    for (const Count row : rows) ++counts[key_of(row)];
    for (Count key = 0; key < key_count; ++key) {
      if (counts[key] > 0) bars.push_back({key, counts[key]});
    }
  } else {
    for (const Count row : rows) bars.push_back({key_of(row), 1});
    sort_and_merge(bars);
  }
  if (ranks.size() == 1) return bars;
  bars = ranks.all_gather(bars);
  sort_and_merge(bars);
  return bars;
}

Histogram histogram_of(const Communicator& ranks, const CodedColumn& column, std::span<const Count> rows) {
  return histogram_of(ranks, rows, column.domain->size(), [&](Count row) { return Count(column.codes[row]); });
}

std::vector<Code> codes_of(const Histogram& bars) {
  std::vector<Code> codes(bars.size());
  std::ranges::transform(bars, codes.begin(), [](const Bar& bar) { return Code(bar.key); });
  return codes;
}

// Rows with a code up to `last` go left.
struct Cut {
  const CodedColumn* column = nullptr;
  Code last = 0;
  Count left_rows = 0;
  bool at_median = false;
};

// The least and the greatest `last` that leave enough different sensitive values on both sides.
struct Bounds {
  Count low = 0;
  Count high = 0;
};

Bounds diverse_bounds(const Communicator& ranks, const CodedColumn& column, const Diversity& diversity,
                      std::span<const Count> rows) {
  const Count values = diversity.column.domain->size();
  const Histogram pairs = histogram_of(ranks, rows, column.domain->size() * values, [&](Count row) {
    return column.codes[row] * values + diversity.column.codes[row];
  });
  const auto code_that_suffices = [&](auto pair, auto end, Count otherwise) {
    for (std::unordered_set<Count> seen; pair != end; ++pair) {
      if (diversity.counted[pair->key % values]) seen.insert(pair->key % values);
      if (std::ssize(seen) >= diversity.least) return pair->key / values;
    }
    return otherwise;
  };
  return {code_that_suffices(pairs.begin(), pairs.end(), column.domain->size()),
          code_that_suffices(pairs.rbegin(), pairs.rend(), 0) - 1};
}

// The cut at the lower median if that is allowed, and otherwise the most even one that is.
std::optional<Cut> cut_of(const Communicator& ranks, const Mondrian& mondrian, const CodedColumn& column,
                          const Histogram& bars, const Region& region) {
  Bounds bounds{0, column.domain->size()};
  for (const Diversity& diversity : mondrian.diverse) {
    const Bounds own = diverse_bounds(ranks, column, diversity, region.rows);
    bounds = {std::max(bounds.low, own.low), std::min(bounds.high, own.high)};
  }
  const auto smaller_side = [&](Count left) { return std::min(left, region.size - left); };
  std::optional<Cut> best;
  Count left = 0;
  for (const Bar& bar : bars) {
    const bool at_median = 2 * left < region.size && 2 * (left + bar.rows) >= region.size;
    left += bar.rows;
    if (smaller_side(left) < mondrian.least_rows || bar.key < bounds.low || bar.key > bounds.high) continue;
    const Cut cut{&column, Code(bar.key), left, at_median};
    if (at_median) return cut;
    if (!best || smaller_side(left) > smaller_side(best->left_rows)) best = cut;
  }
  return best;
}

// Tries the columns' medians, the widest column first. Ties can spoil every median, and any allowed cut then serves.
std::optional<Cut> choose_cut(const Communicator& ranks, const Mondrian& mondrian, const Region& region) {
  std::vector<Histogram> histograms;
  std::vector<double> widths;
  for (const CodedColumn& column : mondrian.quasi) {
    histograms.push_back(histogram_of(ranks, column, region.rows));
    widths.push_back(column.domain->width_of(codes_of(histograms.back())));
  }
  std::vector<std::size_t> order(widths.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t column) { return -widths[column]; });
  std::optional<Cut> fallback;
  for (const std::size_t column : order) {
    if (histograms[column].size() == 1) continue;
    const auto cut = cut_of(ranks, mondrian, mondrian.quasi[column], histograms[column], region);
    if (cut && cut->at_median) return cut;
    if (!fallback) fallback = cut;
  }
  return fallback;
}

}  // namespace

std::vector<Region> Mondrian::split(const Communicator& ranks, std::span<Count> rows, Count small_enough) const {
  std::vector<Region> finished;
  for (std::vector<Region> open = {{rows, ranks.sum(std::ssize(rows))}}; !open.empty();) {
    const Region region = open.back();
    open.pop_back();
    const bool is_small = region.size <= small_enough || region.size / 2 < least_rows;
    const std::optional<Cut> cut = is_small ? std::nullopt : choose_cut(ranks, *this, region);
    if (!cut) {
      finished.push_back(region);
      continue;
    }
    const auto right =
        std::ranges::stable_partition(region.rows, [&](Count row) { return cut->column->codes[row] <= cut->last; });
    open.push_back({{right.begin(), right.end()}, region.size - cut->left_rows});
    open.push_back({{region.rows.begin(), right.begin()}, cut->left_rows});
  }
  return finished;
}

std::vector<Code> codes_among(const CodedColumn& column, std::span<const Count> rows) {
  std::vector<Code> codes(rows.size());
  std::ranges::transform(rows, codes.begin(), [&](Count row) { return column.codes[row]; });
  normalize(codes);
  return codes;
}

}  // namespace ruleveil::records
