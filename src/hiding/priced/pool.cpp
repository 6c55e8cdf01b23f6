#include "hiding/priced/pool.hpp"

#include <algorithm>
#include <climits>
#include <numeric>

#include "core/random.hpp"
#include "core/soundness.hpp"
#include "hiding/row_classes.hpp"
#include "parallel/collect.hpp"

namespace ruleveil::priced {
namespace {

constexpr Count block_rows = 1 << 13;

Count weight_of(const RowWeights& weights, Count row) { return weights.empty() ? 1 : weights[row]; }

// A keyed permutation of 0 to size - 1: a Feistel network, repeated until it lands in range.
Count shuffled(Count place, Count size, std::uint64_t key) {
  const int half = (int(std::bit_width(std::uint64_t(size))) + 1) / 2;
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  auto word = std::uint64_t(place);
  do {
    for (std::uint64_t round = 0; round < 6; ++round) {
      word = (word & mask) << half | ((word >> half) ^ (hash_with(key + round, word & mask) & mask));
    }
  } while (Count(word) >= size);
  return Count(word);
}

struct Member {
  Count row;
  Count edited_class;
};

std::vector<Member> members_of(const ItemsetTable& classes, const EditedRows& rows, const RowKeys& keys,
                               const RowWeights& weights) {
  const ItemsetIndex index(classes);
  return parallel_collect<Member>(rows.original().size(), block_rows, [&](Count begin, Count end, auto& members) {
    Itemset key;
    for (Count row = begin; row < end; ++row) {
      if (weight_of(weights, row) == 0) continue;
      keys.make(rows[row], rows.original()[row], key);
      if (const auto found = index.find(key)) members.push_back({row, *found});
    }
  });
}

}  // namespace

std::uint64_t signature_of(ItemSpan items) {
  std::uint64_t signature = 0;
  for (const Item item : items) signature |= std::uint64_t{1} << item % 64;
  return signature;
}

std::size_t Pool::bytes() const {
  std::size_t bits = 0;
  for (const std::vector<bool>& of_item : is_in_class) bits += of_item.size();
  return 2 * classes.items.size() * sizeof(Item) + 3 * signatures.size() * sizeof(Count) + bits / CHAR_BIT;
}

bool SearchSpace::class_holds(std::uint32_t row_class, ItemSpan itemset, std::uint64_t signature) const {
  for (const Item item : itemset) {
    const std::vector<bool>& is_in_class = pool.is_in_class[item];
    if (is_in_class.empty())
      return (signature & ~pool.signatures[row_class]) == 0 && contains_all(items_of(row_class), itemset);
    if (!is_in_class[row_class]) return false;
  }
  return true;
}

void SearchSpace::keep_classes_with(Item item, std::vector<std::uint32_t>& classes) const {
  const std::vector<bool>& is_in_class = pool.is_in_class[item];
  const std::uint64_t signature = signature_of({&item, 1});
  std::size_t kept = 0;
  for (const std::uint32_t row_class : classes) {
    classes[kept] = row_class;
    kept += is_in_class.empty() ? class_holds(row_class, {&item, 1}, signature) : is_in_class[row_class];
  }
  classes.resize(kept);
}

void put_plan(ByteWriter& writer, const Plan& plan) { writer.put(plan.offsets).put(plan.items).put(plan.counts); }

Plan get_plan(ByteReader& reader) {
  Plan plan{reader.get<std::vector<Count>>(), reader.get<Itemset>(), reader.get<std::vector<Count>>()};
  if (plan.offsets.size() != plan.counts.size() + 1 || plan.offsets.front() != 0 || !rises(plan.offsets) ||
      plan.offsets.back() != std::ssize(plan.items)) {
    throw input_error("a plan of edits is damaged");
  }
  return plan;
}

std::string packed_plan(const Plan& plan) {
  ByteWriter writer;
  put_plan(writer, plan);
  return writer.bytes();
}

Plan unpacked_plan(std::string_view bytes) {
  ByteReader reader(bytes, "a plan of edits");
  return get_plan(reader);
}

Itemset toggled(ItemSpan items, ItemSpan others) {
  Itemset result;
  result.reserve(items.size() + others.size());
  std::ranges::set_symmetric_difference(items, others, std::back_inserter(result));
  return result;
}

std::vector<Count> counts_after(const Plan& plan, const SearchSpace& space) {
  std::vector<Count> counts = space.counts;
  Itemset scratch;
  std::vector<Entry> entries;
  const auto shift = [&](ItemSpan row, ItemSpan other, Count rows) {
    entries.clear();
    space.ledger.effects.find_only_in(row, other, scratch, entries);
    for (const Entry entry : entries) counts[entry] += rows;
  };
  for (Count place = 0; place < plan.size(); ++place) {
    const ItemSpan before = space.items_of(plan[place].front());
    const Itemset after = toggled(before, plan[place].subspan(1));
    shift(before, after, -plan.counts[place]);
    shift(after, before, plan.counts[place]);
  }
  return counts;
}

std::optional<Pool> gather_pool(const Communicator& ranks, const EditedRows& rows, const RowKeys& keys,
                                const RowWeights& weights, Count most_classes) {
  auto classes = tally_classes(ranks, rows.original().size(), most_classes, [&](Count row, Itemset& key) {
    if (weight_of(weights, row) > 0) keys.make(rows[row], rows.original()[row], key);
    return weight_of(weights, row);
  });
  if (!classes) return std::nullopt;
  Pool pool{std::move(*classes)};
  pool.signatures.reserve(pool.classes.size());
  for (Count row_class = 0; row_class < pool.classes.size(); ++row_class) {
    pool.signatures.push_back(signature_of(keys.items_of(pool.classes[row_class])));
  }
  pool.classes_with = Lists::of_visits(keys.item_limit(), [&](const auto& visit) {
    for (std::uint32_t row_class = 0; row_class < pool.classes.size(); ++row_class) {
      for (const Item item : keys.items_of(pool.classes[row_class])) visit(item, row_class);
    }
  });
  pool.is_in_class.resize(keys.item_limit());
  for (Item item = 0; item < keys.item_limit(); ++item) {
    constexpr Count bits_of_listed_class = 32;
    if (bits_of_listed_class * std::ssize(pool.classes_with[item]) < pool.classes.size()) continue;
    pool.is_in_class[item].resize(pool.classes.size());
    for (const std::uint32_t row_class : pool.classes_with[item]) pool.is_in_class[item][row_class] = true;
  }
  return pool;
}

void apply_plan(const Communicator& ranks, const Plan& plan, const Pool& pool, const RowKeys& keys,
                const RowWeights& weights, std::uint64_t key, EditedRows& rows) {
  std::vector<Count> order(plan.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](Count first, Count second) {
    return std::ranges::lexicographical_compare(plan[first], plan[second]);
  });
  ItemsetTable classes;
  std::vector<std::size_t> first_of_class;  // in `order`
  for (std::size_t place = 0; place < order.size(); ++place) {
    const std::uint32_t row_class = plan[order[place]].front();
    if (place > 0 && plan[order[place - 1]].front() == row_class) continue;
    classes.append(pool.classes[row_class], pool.classes.counts[row_class]);
    first_of_class.push_back(place);
  }
  first_of_class.push_back(order.size());

  // A row's place among those of its class follows the global order of rows, whatever the partitions.
  const std::vector<Member> members = members_of(classes, rows, keys, weights);
  std::vector<Count> next_place(classes.size());
  for (const Member& member : members) ++next_place[member.edited_class];
  ranks.sum_before(next_place);
  for (const auto& [row, edited_class] : members) {
    Count place = shuffled(next_place[edited_class]++, classes.counts[edited_class], hash_with(key, edited_class));
    for (auto next = first_of_class[edited_class]; place >= 0 && next < first_of_class[edited_class + 1]; ++next) {
      place -= plan.counts[order[next]];
      if (place >= 0) continue;
      Itemset& items = rows.edit(row);
      items = toggled(items, plan[order[next]].subspan(1));
    }
  }
}

}  // namespace ruleveil::priced
