#include "hiding/priced/pool.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <unordered_map>

#include "parallel/collect.hpp"

namespace ruleveil::priced {
namespace {

constexpr Count block_rows = 1 << 13;

using ClassSizes = std::unordered_map<Itemset, Count, ItemsetHash>;

Count weight_of(const RowWeights& weights, Count row) { return weights.empty() ? 1 : weights[row]; }

void add_packed(std::string_view bytes, ClassSizes& sizes) {
  for (ByteReader reader(bytes, "a list of classes"); !reader.at_end();) {
    Count& size = sizes[reader.get<Itemset>()];
    size += reader.get<Count>();
  }
}

// This rank's classes, packed for the ranks that merge them; none if it alone has too many.
std::optional<std::vector<std::string>> dealt_classes(int ranks, const Draft& draft, const EditPolicy& policy,
                                                      const RowWeights& weights, Count most_classes) {
  std::vector<ClassSizes> by_thread(thread_count());
  std::atomic<bool> too_many = false;
  parallel_blocks(draft.original().size(), block_rows, [&](Count begin, Count end, int thread) {
    Itemset key;
    for (Count row = begin; row < end && !too_many; ++row) {
      if (weight_of(weights, row) == 0) continue;
      policy.make_key(draft[row], key);
      by_thread[thread][key] += weight_of(weights, row);
    }
    if (Count(by_thread[thread].size()) > most_classes) too_many = true;
  });
  if (too_many) return std::nullopt;
  std::vector<ByteWriter> writers(ranks);
  for (const ClassSizes& sizes : by_thread) {
    for (const auto& [key, size] : sizes) writers[ItemsetHash()(key) % ranks].put(key).put(size);
  }
  std::vector<std::string> parts(ranks);
  std::ranges::transform(writers, parts.begin(), &ByteWriter::bytes);
  return parts;
}

Pool pool_of(const ClassSizes& sizes, const EditPolicy& policy) {
  struct Class {
    std::size_t hash;
    const ClassSizes::value_type* entry;
  };
  std::vector<Class> order;
  order.reserve(sizes.size());
  for (const auto& entry : sizes) order.push_back({ItemsetHash()(entry.first), &entry});
  std::ranges::sort(order, [](const Class& first, const Class& second) {
    return first.hash != second.hash ? first.hash < second.hash : *first.entry < *second.entry;
  });
  Pool pool;
  pool.classes_with.resize(policy.item_count());
  for (const Class& next : order) {
    for (const Item item : policy.items_of(next.entry->first)) {
      pool.classes_with[item].push_back(std::uint32_t(pool.classes.size()));
    }
    pool.classes.append(next.entry->first, next.entry->second);
  }
  return pool;
}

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

std::vector<Member> members_of(const ItemsetTable& classes, const Draft& draft, const EditPolicy& policy,
                               const RowWeights& weights) {
  const ItemsetIndex index(classes);
  return parallel_collect<Member>(draft.original().size(), block_rows, [&](Count begin, Count end, auto& members) {
    Itemset key;
    for (Count row = begin; row < end; ++row) {
      if (weight_of(weights, row) == 0) continue;
      policy.make_key(draft[row], key);
      if (const auto found = index.find(key)) members.push_back({row, *found});
    }
  });
}

}  // namespace

std::string Plan::packed() const {
  ByteWriter writer;
  writer.put(counts);
  for (const EditedRows& rows : edited) writer.put(rows.row_class).put(rows.items).put(rows.rows);
  return writer.bytes();
}

Plan Plan::unpacked(std::string_view bytes) {
  ByteReader reader(bytes, "a plan of edits");
  Plan plan{.counts = reader.get<std::vector<Count>>()};
  while (!reader.at_end()) {
    plan.edited.push_back({reader.get<std::uint32_t>(), reader.get<Itemset>(), reader.get<Count>()});
  }
  return plan;
}

std::optional<Pool> gather_pool(const Communicator& ranks, const Draft& draft, const EditPolicy& policy,
                                const RowWeights& weights, Count most_classes) {
  auto dealt = dealt_classes(ranks.size(), draft, policy, weights, most_classes);
  if (ranks.any(!dealt)) return std::nullopt;
  ClassSizes sizes;
  for (const std::string& part : ranks.exchange(std::move(*dealt))) add_packed(part, sizes);
  if (ranks.sum(Count(sizes.size())) > most_classes) return std::nullopt;
  ByteWriter writer;
  for (const auto& [key, size] : sizes) writer.put(key).put(size);
  sizes.clear();
  add_packed(ranks.all_gather(writer.bytes()), sizes);
  return pool_of(sizes, policy);
}

void apply_plan(const Communicator& ranks, const Plan& plan, const Pool& pool, const EditPolicy& policy,
                const RowWeights& weights, std::uint64_t key, Draft& draft) {
  ItemsetTable classes;
  std::vector<std::size_t> first_variant;
  for (std::size_t variant = 0; variant < plan.edited.size(); ++variant) {
    const std::uint32_t row_class = plan.edited[variant].row_class;
    if (variant > 0 && plan.edited[variant - 1].row_class == row_class) continue;
    classes.append(pool.classes[row_class], pool.classes.counts[row_class]);
    first_variant.push_back(variant);
  }
  first_variant.push_back(plan.edited.size());

  // A row's place among those of its class follows the global order of rows, whatever the partitions.
  const std::vector<Member> members = members_of(classes, draft, policy, weights);
  std::vector<Count> next_place(classes.size());
  for (const Member& member : members) ++next_place[member.edited_class];
  ranks.sum_before(next_place);
  for (const auto& [row, edited_class] : members) {
    Count place = shuffled(next_place[edited_class]++, classes.counts[edited_class], hash_with(key, edited_class));
    for (auto variant = first_variant[edited_class]; place >= 0 && variant < first_variant[edited_class + 1];
         ++variant) {
      place -= plan.edited[variant].rows;
      if (place >= 0) continue;
      Itemset& items = draft.edit(row);
      items = united(without(items, policy.items_of(classes[edited_class])), plan.edited[variant].items);
    }
  }
}

}  // namespace ruleveil::priced
