#pragma once

#include "core/random.hpp"
#include "ruleveil/rule.hpp"

// Grouping rules that look alike, so that one edit can serve several.
namespace ruleveil::classic {

using Point = std::vector<double>;

// Each rule as zeros and ones, with a place for every item on either side.
std::vector<Point> points_of(std::span<const Rule> rules);

double squared_distance(const Point& first, const Point& second);
std::size_t nearest(const std::vector<Point>& centres, const Point& point);

// Both give `count` centres, from 1 to as many as there are points.
std::vector<Point> kmeans_centres(const std::vector<Point>& points, Count count, Random random, int most_rounds = 100);
std::vector<Point> neural_gas_centres(const std::vector<Point>& points, Count count, Random random);

}  // namespace ruleveil::classic
