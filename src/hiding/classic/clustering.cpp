#include "hiding/classic/clustering.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace ruleveil::classic {
namespace {

constexpr Count gas_steps_per_point = 100;
constexpr Count most_gas_steps = 20'000;

std::vector<Point> drawn_from(std::vector<Point> points, Count count, Random& random) {
  random.shuffle(points);
  points.resize(count);
  return points;
}

void move_towards(Point& centre, const Point& point, double share) {
  for (std::size_t axis = 0; axis < centre.size(); ++axis) centre[axis] += share * (point[axis] - centre[axis]);
}

// One round of Lloyd's algorithm. A centre without points moves to the point that lies farthest from its own.
std::vector<Point> recentred(const std::vector<Point>& points, const std::vector<Point>& centres) {
  std::vector<Point> means(centres.size(), Point(points.front().size()));
  std::vector<Count> members(centres.size());
  std::vector<double> distances;
  for (const Point& point : points) {
    const std::size_t centre = nearest(centres, point);
    move_towards(means[centre], point, 1 / double(++members[centre]));
    distances.push_back(squared_distance(point, centres[centre]));
  }
  for (std::size_t centre = 0; centre < centres.size(); ++centre) {
    if (members[centre] > 0) continue;
    const auto farthest = std::ranges::max_element(distances);
    means[centre] = points[farthest - distances.begin()];
    *farthest = 0;
  }
  return means;
}

double decayed(double first, double last, double progress) { return first * std::pow(last / first, progress); }

}  // namespace

std::vector<Point> points_of(std::span<const Rule> rules) {
  std::map<Item, std::size_t> places;
  for (const Rule& rule : rules) {
    for (const Item item : rule.whole()) places.emplace(item, places.size());
  }
  std::vector<Point> points;
  for (const Rule& rule : rules) {
    Point& point = points.emplace_back(2 * places.size());
    for (const Item item : rule.antecedent) point[places[item]] = 1;
    for (const Item item : rule.consequent) point[places.size() + places[item]] = 1;
  }
  return points;
}

double squared_distance(const Point& first, const Point& second) {
  double sum = 0;
  for (std::size_t axis = 0; axis < first.size(); ++axis) {
    sum += (first[axis] - second[axis]) * (first[axis] - second[axis]);
  }
  return sum;
}

std::size_t nearest(const std::vector<Point>& centres, const Point& point) {
  const auto distance = [&](const Point& centre) { return squared_distance(centre, point); };
  return std::ranges::min_element(centres, {}, distance) - centres.begin();
}

std::vector<Point> kmeans_centres(const std::vector<Point>& points, Count count, Random random, int most_rounds) {
  std::vector<Point> centres = drawn_from(points, count, random);
  for (int round = 0; round < most_rounds; ++round) {
    std::vector<Point> moved = recentred(points, centres);
    if (moved == centres) break;
    centres = std::move(moved);
  }
  return centres;
}

// Martinetz and Schulten, 1991.
std::vector<Point> neural_gas_centres(const std::vector<Point>& points, Count count, Random random) {
  std::vector<Point> centres = drawn_from(points, count, random);
  std::vector<double> distances(count);
  std::vector<std::size_t> by_distance(count);
  const Count steps = std::min(gas_steps_per_point * Count(points.size()), most_gas_steps);
  for (Count step = 0; step < steps; ++step) {
    const Point& point = points[random.below(points.size())];
    for (Count centre = 0; centre < count; ++centre) distances[centre] = squared_distance(centres[centre], point);
    std::iota(by_distance.begin(), by_distance.end(), 0);
    std::ranges::stable_sort(by_distance, {}, [&](std::size_t centre) { return distances[centre]; });
    const double progress = double(step) / double(steps);
    const double rate = decayed(0.5, 0.01, progress);
    const double reach = decayed(double(count) / 2, 0.01, progress);
    for (Count place = 0; place < count; ++place) {
      move_towards(centres[by_distance[place]], point, rate * std::exp(-double(place) / reach));
    }
  }
  return centres;
}

}  // namespace ruleveil::classic
