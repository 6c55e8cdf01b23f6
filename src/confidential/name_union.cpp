#include "confidential/name_union.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>

#include "confidential/secure_sum.hpp"
#include "core/secure_random.hpp"

// Each owner adds a random multiple of each of its names to three cells of a table, and the tables are summed
// securely. A cell with one name gives it up by a division, and taking that name out of its other cells frees more:
// an invertible Bloom table. A sum of random multiples is one random multiple, so it does not show how many there were.
namespace ruleveil::confidential {
namespace {

constexpr std::size_t word_bytes = 7;  // what fits below the modulus
constexpr int size_classes = 11;       // names of class c fit in 2^c words
constexpr std::size_t most_table_words = std::size_t(1) << 26;

Residue times(Residue first, Residue second) { return Residue(__uint128_t(first) * second % sum_modulus); }

Residue inverse(Residue value) {
  Residue result = 1;
  for (Residue exponent = sum_modulus - 2; exponent != 0; exponent /= 2, value = times(value, value)) {
    if (exponent % 2 == 1) result = times(result, value);
  }
  return result;
}

int size_class_of(const std::string& name) {
  return std::bit_width((std::max<std::size_t>(name.size(), 1) - 1) / word_bytes);
}

Residue hash_of(const std::string& name) {
  std::uint64_t hash = 0;
  for (const unsigned char letter : name) hash = hash_with(hash, letter);
  return hash % sum_modulus;
}

// A name adds a multiple of (1, its length, its hash, its words) to a cell.
struct NameTable {
  static constexpr std::size_t parts = 3;
  static constexpr std::size_t leading_words = 3;

  std::size_t part_cells = 0;
  std::size_t cell_words = 0;
  std::vector<Residue> words = std::vector<Residue>(parts * part_cells * cell_words);

  std::array<std::size_t, parts> cells_of(const std::string& name) const {
    Random random{hash_of(name), part_cells};
    return {random.below(part_cells), part_cells + random.below(part_cells), 2 * part_cells + random.below(part_cells)};
  }

  void add(const std::string& name, Residue factor) {
    std::vector<Residue> plain = {1, name.size(), hash_of(name)};
    for (std::size_t start = 0; start < name.size(); start += word_bytes) {
      name.copy(reinterpret_cast<char*>(&plain.emplace_back()), word_bytes, start);
    }
    for (const std::size_t cell : cells_of(name)) {
      Residue* word = &words[cell * cell_words];
      for (const Residue value : plain) {
        *word = (*word + times(value, factor)) % sum_modulus;
        ++word;
      }
    }
  }

  // In a cell with several names, the quotients are all but certain not to fit their hash.
  std::optional<std::string> lone_name(std::size_t cell) const {
    const Residue* word = &words[cell * cell_words];
    if (word[0] == 0) return std::nullopt;
    const Residue scale = inverse(word[0]);
    std::string name;
    for (std::size_t index = leading_words; index < cell_words; ++index) {
      const Residue letters = times(word[index], scale);
      name.append(reinterpret_cast<const char*>(&letters), word_bytes);
    }
    const Residue length = times(word[1], scale);
    if (length > name.size()) return std::nullopt;
    name.resize(length);
    if (times(word[2], scale) != hash_of(name)) return std::nullopt;
    return name;
  }

  // Empties the table, or gives nothing if it is too full for that.
  std::optional<std::vector<std::string>> take_names() {
    std::vector<std::string> names;
    std::vector<std::size_t> waiting(parts * part_cells);
    std::iota(waiting.begin(), waiting.end(), 0);
    while (!waiting.empty() && names.size() < parts * part_cells) {
      const std::size_t cell = waiting.back();
      waiting.pop_back();
      const auto name = lone_name(cell);
      if (!name) continue;
      add(*name, sum_modulus - words[cell * cell_words]);
      for (const std::size_t freed : cells_of(*name)) waiting.push_back(freed);
      names.push_back(*name);
    }
    if (std::ranges::max(words) != 0) return std::nullopt;
    return names;
  }
};

std::vector<std::string> unite_size_class(Channel& channel, const std::vector<std::string>& names, int size_class) {
  const std::size_t cell_words = NameTable::leading_words + (std::size_t(1) << size_class);
  SecureRandom random;
  for (std::size_t cells = 64; NameTable::parts * cells * cell_words <= most_table_words; cells *= 4) {
    NameTable table{cells, cell_words};
    for (const std::string& name : names) {
      if (size_class_of(name) == size_class) table.add(name, 1 + random.below(sum_modulus - 1));
    }
    table.words = secure_sum(channel, std::move(table.words));
    if (auto all = table.take_names()) return std::move(*all);
  }
  throw input_error("the owners have too many locally frequent items to unite; raise --min-support");
}

}  // namespace

std::vector<std::string> unite_names(Channel& channel, const std::vector<std::string>& names) {
  std::vector<std::uint8_t> used(size_classes);
  for (const std::string& name : names) {
    if (size_class_of(name) >= size_classes) {
      throw input_error(fmt::format("an item's name has {} bytes, but joint mining takes up to {}; check --layout",
                                    name.size(), word_bytes << (size_classes - 1)));
    }
    used[size_class_of(name)] = 1;
  }
  used = secure_union(channel, used);
  std::vector<std::string> all;
  for (int size_class = 0; size_class < size_classes; ++size_class) {
    if (used[size_class] == 0) continue;
    for (std::string& name : unite_size_class(channel, names, size_class)) all.push_back(std::move(name));
  }
  return all;
}

}  // namespace ruleveil::confidential
