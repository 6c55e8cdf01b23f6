#include "search/pareto.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ruleveil {
namespace {

std::vector<Count> positions_below(std::size_t size) {
  std::vector<Count> positions(size);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

// Takes the points that no other dominates out of `left`.
std::vector<Count> peel_front(std::span<const Objectives> points, std::vector<Count>& left) {
  std::vector<Count> front;
  std::vector<Count> rest;
  for (const Count point : left) {
    const auto beats_point = [&](Count other) { return dominates(points[other], points[point]); };
    (std::ranges::any_of(left, beats_point) ? rest : front).push_back(point);
  }
  left = std::move(rest);
  return front;
}

std::vector<Count> least_crowded(std::span<const Objectives> points, std::span<const Count> front, Count wanted) {
  std::vector<Objectives> members;
  for (const Count point : front) members.push_back(points[point]);
  const std::vector<double> room = crowding_distances(members);
  std::vector<Count> order = positions_below(front.size());
  std::ranges::stable_sort(order, [&](Count first, Count second) { return room[first] > room[second]; });
  order.resize(wanted);
  for (Count& place : order) place = front[place];
  return order;
}

}  // namespace

bool dominates(const Objectives& first, const Objectives& second) {
  if (first.front() != second.front()) return first.front() < second.front();
  return first != second && std::ranges::equal(first, second, std::less_equal{});
}

std::vector<double> crowding_distances(std::span<const Objectives> front) {
  std::vector<double> room(front.size());
  for (std::size_t objective = 0; !front.empty() && objective < front[0].size(); ++objective) {
    const auto value = [&](Count member) { return double(front[member][objective]); };
    std::vector<Count> order = positions_below(front.size());
    std::ranges::stable_sort(order, {}, value);
    const double spread = value(order.back()) - value(order.front());
    if (spread == 0) continue;
    room[order.front()] = room[order.back()] = HUGE_VAL;
    for (std::size_t place = 1; place + 1 < order.size(); ++place) {
      room[order[place]] += (value(order[place + 1]) - value(order[place - 1])) / spread;
    }
  }
  return room;
}

std::vector<Count> pareto_survivors(std::span<const Objectives> points, Count wanted) {
  std::vector<Count> left = positions_below(points.size());
  std::vector<Count> survivors;
  while (!left.empty() && std::ssize(survivors) < wanted) {
    std::vector<Count> front = peel_front(points, left);
    const Count places = wanted - std::ssize(survivors);
    if (std::ssize(front) > places) front = least_crowded(points, front, places);
    survivors.insert(survivors.end(), front.begin(), front.end());
  }
  std::ranges::sort(survivors);
  return survivors;
}

void offer_to_archive(std::vector<Objectives>& archive, const Objectives& point) {
  if (std::ranges::any_of(archive, [&](const auto& kept) { return kept == point || dominates(kept, point); })) return;
  std::erase_if(archive, [&](const Objectives& kept) { return dominates(point, kept); });
  archive.insert(std::ranges::lower_bound(archive, point), point);
}

}  // namespace ruleveil
