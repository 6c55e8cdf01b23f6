#pragma once

#include <span>
#include <vector>

#include "ruleveil/itemset.hpp"

// Ranking by several objectives, as in NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002).
namespace ruleveil {

// All are minimised. The first measures a broken constraint, and outweighs the rest.
using Objectives = std::vector<Count>;

// Whether `first` is lower in the first objective or, at an equal one, lower in some other and higher in none.
bool dominates(const Objectives& first, const Objectives& second);

// How much room each member of a front has around it. The ends of an objective that varies have infinite room.
std::vector<double> crowding_distances(std::span<const Objectives> front);

// The positions of the best `wanted` points, ascending: whole fronts, then the least crowded of the next.
std::vector<Count> pareto_survivors(std::span<const Objectives> points, Count wanted);

// Keeps `archive` the sorted, distinct points that none offered so far dominates.
void offer_to_archive(std::vector<Objectives>& archive, const Objectives& point);

}  // namespace ruleveil
