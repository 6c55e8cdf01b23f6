#pragma once

#include <compare>
#include <functional>

#include "search/pareto.hpp"

// Cuckoo optimisation over strings of bits: the loop of COA4ARH (Afshari, Dehkordi and Akbari, 2016), with the stages
// that Bhavani and Sivakumari added from 2019 on. The radius is a share of the string's length, since the published
// bounds of one variable, 0 and 1, would ignore the size of the problem.
namespace ruleveil {

struct BitString {
  std::vector<std::uint64_t> words;

  explicit BitString(Count length = 0) : words((length + 63) / 64) {}
  bool operator[](Count place) const { return ((words[place >> 6] >> (place & 63)) & 1) != 0; }
  void flip(Count place) { words[place >> 6] ^= std::uint64_t{1} << (place & 63); }
  // The places of the bits that are set, ascending.
  std::vector<Count> ones() const;
  bool operator==(const BitString&) const = default;
  std::strong_ordering operator<=>(const BitString&) const = default;
};

// Compares as cuckoos rank: by each objective in turn, then by the bits that are set.
struct BitCuckoo {
  Objectives objectives;
  Count set_bits = 0;
  BitString genes;

  bool operator==(const BitCuckoo&) const = default;
  std::strong_ordering operator<=>(const BitCuckoo&) const = default;
};

struct BitCuckooSettings {
  Count length = 0;
  double density = 0.5;                  // of the random cuckoos at the start
  std::vector<BitString> starters = {};  // join those, and the string of zeros
  std::uint64_t seed = 1;
  Count iterations = 50;
  Count most_cuckoos = 40;  // the search starts with half as many

  bool pareto = false;     // survival by fronts and crowding, not by rank
  bool shrinking = false;  // the radius falls to one gene
  bool crossover = false;
  bool mutation = false;
  bool reduction = false;  // the population falls linearly, and migrants compete with their former selves
};

struct BitFlock {
  std::vector<BitCuckoo> cuckoos;
  BitCuckoo best;                 // of all that were ever evaluated
  std::vector<Objectives> front;  // likewise
};

using EvaluateStrings = std::function<std::vector<Objectives>(std::span<const BitString>)>;

// `observe` sees the flock at the start, as iteration 0, and after each iteration. Both functions are called outside
// threaded regions, and in the same order wherever the settings are the same, so they may be collective.
BitFlock search_bit_cuckoos(const BitCuckooSettings& settings, const EvaluateStrings& evaluate,
                            const std::function<void(Count iteration, const BitFlock&)>& observe);

}  // namespace ruleveil
