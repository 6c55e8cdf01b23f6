#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>

namespace ruleveil {

// The SplitMix64 finaliser: a bijection that spreads every input bit over the word.
constexpr std::uint64_t scramble(std::uint64_t word) {
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
  word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
  return word ^ (word >> 31);
}

inline constexpr std::uint64_t golden_step = 0x9e3779b97f4a7c15;

constexpr std::uint64_t hash_with(std::uint64_t hash, std::uint64_t word) {
  return scramble((hash + golden_step) ^ scramble(word));
}

// Draws shared by the generators. The standard distributions differ between libraries, so they are not used.
template <class Generator>
class Draws {
 public:
  // From 0 to limit - 1.
  std::uint64_t below(std::uint64_t limit) { return std::uint64_t((__uint128_t(word()) * limit) >> 64); }
  // From 0 up to, but not including, 1.
  double uniform() { return double(word() >> 11) * 0x1p-53; }
  bool chance(double probability) { return uniform() < probability; }

  template <class Sequence>
  void shuffle(Sequence& values) {
    for (auto left = values.size(); left > 1; --left) std::swap(values[left - 1], values[below(left)]);
  }

 private:
  std::uint64_t word() { return static_cast<Generator*>(this)->next(); }
};

// Repeatable numbers, named by a key such as {seed, generation, agent}: never by a rank or a thread. Not for secrets.
class Random : public Draws<Random> {
 public:
  explicit Random(std::initializer_list<std::uint64_t> key) {
    for (const std::uint64_t word : key) state_ = hash_with(state_, word);
  }
  std::uint64_t next() { return scramble(state_ += golden_step); }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace ruleveil
