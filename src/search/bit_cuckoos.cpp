#include "search/bit_cuckoos.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/random.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

constexpr Count fewest_eggs = 2;
constexpr Count most_eggs = 5;
constexpr Count fewest_cuckoos = 4;
constexpr double radius_factor = 2;
constexpr double crossover_rate = 0.8;

enum class Purpose : std::uint64_t { start, clutch, egg, migration };

// Flips each bit with this probability, by drawing the gaps between flips.
void flip_some(BitString& bits, Count length, double probability, Random& random) {
  if (probability <= 0) return;
  const auto gap = [&] { return Count(std::min(std::log1p(-random.uniform()) / std::log1p(-probability), 1e18)); };
  for (Count place = gap(); place < length; place += 1 + gap()) bits.flip(place);
}

// Gives `radius` different genes random values. They are sampled by Floyd's method.
void redraw_genes(BitString& genes, Count length, Count radius, Random& random) {
  BitString chosen(length);
  for (Count last = length - radius; last < length; ++last) {
    const auto drawn = Count(random.below(last + 1));
    chosen.flip(chosen[drawn] ? last : drawn);
  }
  for (std::size_t word = 0; word < genes.words.size(); ++word) genes.words[word] ^= chosen.words[word] & random.next();
}

void cross(BitString& genes, const BitString& mate, Random& random) {
  for (std::size_t word = 0; word < genes.words.size(); ++word) {
    genes.words[word] ^= (genes.words[word] ^ mate.words[word]) & random.next();
  }
}

BitString migrated(BitString genes, const BitString& goal, Random random) {
  BitString difference = genes;
  for (std::size_t word = 0; word < goal.words.size(); ++word) difference.words[word] ^= goal.words[word];
  std::vector<Count> places = difference.ones();
  if (places.empty()) return genes;
  for (auto copies = 1 + random.below(places.size()); copies > 0; --copies) {
    std::swap(places[random.below(places.size())], places.back());
    genes.flip(places.back());
    places.pop_back();
  }
  return genes;
}

class BitSearch {
 public:
  BitSearch(const BitCuckooSettings& settings, const EvaluateStrings& evaluate)
      : settings_(settings), evaluate_(evaluate) {
    std::vector<BitString> strings = settings.starters;
    strings.emplace_back(settings.length);
    for (Count cuckoo = std::ssize(strings); cuckoo < settings.most_cuckoos / 2; ++cuckoo) {
      Random random = random_for(Purpose::start, cuckoo);
      flip_some(strings.emplace_back(settings.length), settings.length, settings.density, random);
    }
    admit(std::move(strings));
  }

  const BitFlock& flock() const { return flock_; }

  void iterate() {
    admit(eggs());
    keep_best(capacity_after(iteration_));
    std::vector<BitString> migrants(flock_.cuckoos.size());
    parallel_for(std::ssize(migrants), [&](Count cuckoo, int) {
      const Random random = random_for(Purpose::migration, cuckoo);
      migrants[cuckoo] = migrated(flock_.cuckoos[cuckoo].genes, flock_.best.genes, random);
    });
    if (!settings_.reduction) flock_.cuckoos.clear();
    admit(std::move(migrants));
    ++iteration_;
    if (settings_.reduction) keep_best(capacity_after(iteration_));
  }

 private:
  Random random_for(Purpose purpose, Count cuckoo) const {
    return Random({settings_.seed, std::uint64_t(iteration_), std::uint64_t(cuckoo), std::uint64_t(purpose)});
  }

  double share_done(Count iterations) const { return double(iterations) / double(settings_.iterations); }

  Count capacity_after(Count iterations) const {
    const Count fall = settings_.reduction ? std::max<Count>(0, settings_.most_cuckoos - fewest_cuckoos) : 0;
    return std::llround(double(settings_.most_cuckoos) - double(fall) * share_done(iterations));
  }

  void admit(std::vector<BitString> strings) {
    std::vector<Objectives> scores = evaluate_(strings);
    for (std::size_t index = 0; index < strings.size(); ++index) {
      BitCuckoo cuckoo{std::move(scores[index]), 0, std::move(strings[index])};
      for (const std::uint64_t word : cuckoo.genes.words) cuckoo.set_bits += std::popcount(word);
      if (flock_.front.empty() || cuckoo < flock_.best) flock_.best = cuckoo;
      offer_to_archive(flock_.front, cuckoo.objectives);
      flock_.cuckoos.push_back(std::move(cuckoo));
    }
  }

  void keep_best(Count wanted) {
    std::vector<BitCuckoo>& cuckoos = flock_.cuckoos;
    std::ranges::sort(cuckoos);
    cuckoos.erase(std::unique(cuckoos.begin(), cuckoos.end()), cuckoos.end());
    if (std::ssize(cuckoos) <= wanted) return;
    if (!settings_.pareto) return cuckoos.resize(wanted);
    std::vector<Objectives> points(cuckoos.size());
    std::ranges::transform(cuckoos, points.begin(), &BitCuckoo::objectives);
    std::vector<BitCuckoo> survivors;
    for (const Count place : pareto_survivors(points, wanted)) survivors.push_back(std::move(cuckoos[place]));
    cuckoos = std::move(survivors);
  }

  std::vector<BitString> eggs() const {
    std::vector<Count> clutches;
    std::vector<Count> parents;
    for (Count parent = 0; parent < std::ssize(flock_.cuckoos); ++parent) {
      clutches.push_back(fewest_eggs + Count(random_for(Purpose::clutch, parent).below(most_eggs - fewest_eggs + 1)));
      parents.insert(parents.end(), clutches.back(), parent);
    }
    const double limits =
        std::max(1.0, double(settings_.length) * (settings_.shrinking ? 1 - share_done(iteration_) : 1));
    std::vector<BitString> laid(parents.size());
    parallel_for(std::ssize(laid), [&](Count egg, int) {
      const Count radius = std::llround(radius_factor * double(clutches[parents[egg]]) / double(laid.size()) * limits);
      laid[egg] = egg_of(flock_.cuckoos[parents[egg]].genes, std::max<Count>(radius, 1), random_for(Purpose::egg, egg));
    });
    return laid;
  }

  BitString egg_of(BitString genes, Count radius, Random random) const {
    redraw_genes(genes, settings_.length, std::min(radius, settings_.length), random);
    if (settings_.crossover && random.chance(crossover_rate)) {
      const BitCuckoo& first = flock_.cuckoos[random.below(flock_.cuckoos.size())];
      const BitCuckoo& second = flock_.cuckoos[random.below(flock_.cuckoos.size())];
      cross(genes, std::min(first, second).genes, random);
    }
    if (settings_.mutation) flip_some(genes, settings_.length, 1 / double(settings_.length), random);
    return genes;
  }

  const BitCuckooSettings& settings_;
  const EvaluateStrings& evaluate_;
  Count iteration_ = 0;
  BitFlock flock_;
};

}  // namespace

std::vector<Count> BitString::ones() const {
  std::vector<Count> places;
  for (Count word = 0; word < std::ssize(words); ++word) {
    for (auto left = words[word]; left != 0; left &= left - 1) places.push_back(word * 64 + std::countr_zero(left));
  }
  return places;
}

BitFlock search_bit_cuckoos(const BitCuckooSettings& settings, const EvaluateStrings& evaluate,
                            const std::function<void(Count iteration, const BitFlock&)>& observe) {
  BitSearch search(settings, evaluate);
  observe(0, search.flock());
  for (Count iteration = 1; iteration <= settings.iterations && settings.length > 0; ++iteration) {
    search.iterate();
    observe(iteration, search.flock());
  }
  return search.flock();
}

}  // namespace ruleveil
