#include "records/noise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/soundness.hpp"

namespace ruleveil::records {
namespace {

constexpr double least_pivot = 1e-12;

// Box and Muller's transform.
double gaussian(SecureRandom& random) {
  const double radius = std::sqrt(-2 * std::log1p(-random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

Numbers summed(const Communicator& ranks, const Numbers& mine) {
  const Numbers parts = ranks.all_gather(mine);
  Numbers sums(mine.size());
  for (std::size_t part = 0; part < parts.size(); ++part) sums[part % sums.size()] += parts[part];
  return sums;
}

struct Moments {
  Numbers present;   // cells, of each column
  Numbers products;  // of the distances from the means, for each pair of columns; a missing cell is at the mean
};

Moments moments_of(const Communicator& ranks, std::span<const Numbers> rows, Count columns) {
  Numbers totals(2 * columns);
  for (const Numbers& row : rows) {
    for (Count column = 0; column < columns; ++column) {
      if (std::isnan(row[column])) continue;
      totals[column] += row[column];
      ++totals[columns + column];
    }
  }
  totals = summed(ranks, totals);
  Moments moments{{totals.begin() + columns, totals.end()}, Numbers(columns * columns)};
  Numbers distances(columns);
  for (const Numbers& row : rows) {
    for (Count column = 0; column < columns; ++column) {
      distances[column] = std::isnan(row[column]) ? 0 : row[column] - totals[column] / moments.present[column];
      for (Count other = 0; other <= column; ++other) {
        moments.products[column * columns + other] += distances[column] * distances[other];
      }
    }
  }
  moments.products = summed(ranks, moments.products);
  return moments;
}

// Cholesky's factor of the correlations. They may be singular: a column that the ones before it determine has no pivot.
std::vector<Numbers> correlation_factor(const Numbers& products, Count columns) {
  const auto length = [&](Count column) { return std::sqrt(products[column * columns + column]); };
  std::vector<Numbers> factor(columns);
  for (Count column = 0; column < columns; ++column) {
    Numbers& row = factor[column];
    for (Count other = 0; other <= column; ++other) {
      const double lengths = length(column) * length(other);
      const double correlation = lengths > 0 ? products[column * columns + other] / lengths : 0;
      const double rest = correlation - std::inner_product(row.begin(), row.end(), factor[other].begin(), 0.0);
      if (other == column) {
        row.push_back(rest > least_pivot ? std::sqrt(rest) : 0);
      } else {
        row.push_back(factor[other].back() > 0 ? rest / factor[other].back() : 0);
      }
    }
  }
  return factor;
}

}  // namespace

NoiseKey::NoiseKey(const Communicator& ranks, std::span<const Numbers> rows, Count columns, NoiseKind kind,
                   double spread)
    : kind_(kind), spread_(spread) {
  const Moments moments = moments_of(ranks, rows, columns);
  factor_ = correlation_factor(moments.products, columns);
  for (Count column = 0; column < columns; ++column) {
    deviations_.push_back(
        std::sqrt(moments.products[column * columns + column] / std::max(1.0, moments.present[column])));
  }
}

NoiseKey::NoiseKey(ByteReader& reader)
    : kind_(reader.get<NoiseKind>()),
      spread_(reader.get<double>()),
      deviations_(reader.get<Numbers>()),
      factor_(reader.get<std::vector<Numbers>>()),
      levels_(reader.get<std::vector<Level>>()) {}

bool NoiseKey::is_sound(std::size_t columns) const {
  const auto is_size = [](double value) { return value >= 0 && value <= 1e150; };
  Numbers levels = {0};
  for (const Level& level : levels_) levels.push_back(level.value);
  for (std::size_t column = 0; column < factor_.size(); ++column) {
    if (factor_[column].size() != column + 1) return false;
  }
  return kind_ >= NoiseKind::additive && kind_ <= NoiseKind::combined && is_size(spread_) &&
         factor_.size() == columns && deviations_.size() == columns && std::ranges::all_of(deviations_, is_size) &&
         std::ssize(levels_) <= most_levels && std::ranges::all_of(levels, is_size) && are_distinct(levels);
}

void NoiseKey::store(ByteWriter& writer) const {
  writer.put(kind_).put(spread_).put(deviations_).put(factor_).put(levels_);
}

bool NoiseKey::has_level(double level) const { return std::ranges::count(levels_, level, &Level::value) > 0; }

void NoiseKey::add_level(double level, const SecretKey& secret) {
  if (std::ssize(levels_) == most_levels) {
    throw input_error(fmt::format("a key holds at most {} levels; use those that it has", most_levels));
  }
  if (kind_ == NoiseKind::combined && !levels_.empty() && level < levels_.back().value) {
    throw input_error(fmt::format(
        "combined noise cannot add level {} under level {}, which the key already has; use that level or a higher one",
        level, levels_.back().value));
  }
  levels_.push_back({level, secret});
}

// The stops in rising order, as far as the key had got when `last_level` was added. A level between two others is
// drawn from the Brownian bridge between them.
std::vector<NoiseKey::Stop> NoiseKey::walk_of(Count number, double last_level) const {
  std::vector<Stop> stops = {{0, Numbers(2 * deviations_.size())}};
  for (const Level& level : levels_) {
    const auto above = std::ranges::upper_bound(stops, level.value, {}, &Stop::level);
    const Stop& low = *(above - 1);
    const Stop& high = above == stops.end() ? low : *above;
    const double share = above == stops.end() ? 0 : (level.value - low.level) / (high.level - low.level);
    const double deviation = std::sqrt((level.value - low.level) * (1 - share));
    SecureRandom random(level.secret, number);
    Stop stop{level.value, low.walks};
    for (std::size_t walk = 0; walk < stop.walks.size(); ++walk) {
      stop.walks[walk] += share * (high.walks[walk] - low.walks[walk]) + deviation * gaussian(random);
    }
    stops.insert(above, std::move(stop));
    if (level.value == last_level) break;
  }
  return stops;
}

Numbers NoiseKey::perturbed(const Numbers& row, Count number, double level) const {
  std::vector<Stop> stops = walk_of(number, level);
  // Sums and products do not depend on the stops on the way, and leaving those out keeps a copy exact to the last bit.
  if (kind_ != NoiseKind::combined)
    std::erase_if(stops, [&](const Stop& stop) { return stop.level != 0 && stop.level != level; });
  Numbers copy = row;
  for (std::size_t stop = 1; stop < stops.size(); ++stop) {
    const auto step = [&](std::size_t walk) { return stops[stop].walks[walk] - stops[stop - 1].walks[walk]; };
    const double variance = spread_ * (stops[stop].level - stops[stop - 1].level);
    for (std::size_t column = 0; column < copy.size(); ++column) {
      if (kind_ != NoiseKind::additive) {
        copy[column] *= std::exp(std::sqrt(spread_) * step(copy.size() + column) - variance / 2);
      }
      for (std::size_t other = 0; kind_ != NoiseKind::multiplicative && other <= column; ++other) {
        copy[column] += deviations_[column] * factor_[column][other] * step(other);
      }
    }
  }
  return copy;
}

double NoiseKey::noise_scale(Count column, double cell, double level) const {
  if (kind_ == NoiseKind::multiplicative) return std::abs(cell) * std::min(1.0, std::sqrt(spread_ * level));
  return deviations_[column] * std::sqrt(level);
}

}  // namespace ruleveil::records
