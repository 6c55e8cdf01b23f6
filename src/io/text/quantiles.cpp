#include "io/text/quantiles.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <utility>

#include "io/text/row_reader.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::text {
namespace {

constexpr std::uint64_t sign_bit = std::uint64_t(1) << 63;

// Keys are ordered as their numbers are.
std::uint64_t key_of(double number) {
  const auto bits = std::bit_cast<std::uint64_t>(number + 0.0);
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

double number_of(std::uint64_t key) { return std::bit_cast<double>((key & sign_bit) != 0 ? key ^ sign_bit : ~key); }

using Keys = std::vector<std::uint64_t>;

// The sorted keys of this rank's cells in each of the columns.
std::vector<Keys> read_keys(const TextShare& share, const Shape& shape, const std::vector<std::size_t>& columns) {
  std::deque<RowReader> readers;
  for (int thread = 0; thread < thread_count(); ++thread) readers.emplace_back(shape, share);
  std::vector<Keys> all(columns.size());
  std::vector<std::vector<Keys>> slots(wave_size());
  const auto read = [&](Count block, Count slot, int thread) {
    RowReader& reader = readers[thread];
    slots[slot].assign(columns.size(), {});
    for (reader.open(block); reader.next();) {
      for (std::size_t column = 0; reader.kind() == RowKind::data && column < columns.size(); ++column) {
        if (const auto number = reader.number(columns[column])) slots[slot][column].push_back(key_of(*number));
      }
    }
  };
  in_waves(share.block_count(), read, [&](Count, Count slot) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      all[column].insert(all[column].end(), slots[slot][column].begin(), slots[slot][column].end());
    }
  });
  parallel_for(Count(all.size()), [&](Count column, int) { std::sort(all[column].begin(), all[column].end()); });
  return all;
}

// Finds the key of each wanted place bit by bit, so that ranks share only counts.
std::vector<double> cuts_of(const Communicator& ranks, const Keys& keys, Count bins) {
  const Count total = ranks.sum(Count(keys.size()));
  if (total == 0) return {};
  Keys found(bins);
  std::vector<Count> below(bins);
  for (std::uint64_t bit = sign_bit; bit != 0; bit >>= 1) {
    for (Count bin = 0; bin < bins; ++bin) {
      below[bin] = std::lower_bound(keys.begin(), keys.end(), found[bin] | bit) - keys.begin();
    }
    ranks.sum(below);
    for (Count bin = 0; bin < bins; ++bin) {
      if (below[bin] * bins < (bin + 1) * total) found[bin] |= bit;
    }
  }
  found.erase(std::unique(found.begin(), found.end()), found.end());
  found.pop_back();  // the largest value
  std::vector<double> cuts(found.size());
  std::transform(found.begin(), found.end(), cuts.begin(), number_of);
  return cuts;
}

}  // namespace

void find_quantiles(const Communicator& ranks, const TextShare& share, Shape& shape) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < shape.columns.size(); ++column) {
    if (shape.columns[column].quantiles > 0) columns.push_back(column);
  }
  if (columns.empty()) return;
  std::vector<Keys> keys;
  ranks.agree([&] { keys = read_keys(share, shape, columns); });
  for (std::size_t place = 0; place < columns.size(); ++place) {
    Column& column = shape.columns[columns[place]];
    column.cuts = cuts_of(ranks, keys[place], std::exchange(column.quantiles, 0));
  }
}

}  // namespace ruleveil::text
