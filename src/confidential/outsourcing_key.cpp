#include "confidential/outsourcing_key.hpp"

#include <algorithm>
#include <map>

#include "core/soundness.hpp"
#include "io/sealed_file.hpp"

namespace ruleveil::confidential {
namespace {

constexpr SealedFormat outsourcing_key_format{"outsourcing key"};

constexpr Count most_rows = Count{1} << 40;  // so that no sum of counts overflows

bool is_sound(const Batch& batch, const OutsourcingKey& key) {
  const std::size_t items = batch.real_counts.size();
  return batch.real_rows >= 0 && batch.real_rows <= most_rows && items <= key.names.size() &&
         are_counts(batch.real_counts, batch.real_rows) && are_counts(batch.probe_counts, batch.real_rows) &&
         batch.probe_counts.size() == key.probes.size() && batch.fakes.noise.size() == items &&
         are_counts(batch.fakes.noise, most_rows) &&
         batch.fakes.block == blocks_for(batch.fakes.noise, key.fake_length);
}

bool has_each_item_in_one_group(const OutsourcingKey& key) {
  Itemset grouped;
  for (const Itemset& group : key.groups) {
    if (std::ssize(group) < key.group_size || !is_itemset(group, Item(key.names.size()))) return false;
    grouped.insert(grouped.end(), group.begin(), group.end());
  }
  return grouped.size() == key.names.size() && are_distinct(grouped);
}

bool is_sound(const OutsourcingKey& key) {
  const auto is_probe = [&](ItemSpan items) { return !items.empty() && is_itemset(items, Item(key.names.size())); };
  return key.group_size >= 2 && key.fake_length >= 1 && key.batches_made >= 0 && key.batches_made < most_rows &&
         !key.names.empty() && are_distinct(key.names) && key.labels.size() == key.names.size() &&
         are_distinct(key.labels) && std::ranges::max(key.labels) < key.label_limit() &&
         has_each_item_in_one_group(key) && std::ranges::all_of(key.probes, is_probe) &&
         std::ranges::all_of(key.batches, [&](const Batch& batch) { return is_sound(batch, key); });
}

}  // namespace

// Labels come from a range much larger than the number of items, so that an answer meant for another key is noticed
// even if all counts agree, and yet small enough for miners that keep an array by label.
std::size_t OutsourcingKey::label_limit() const { return std::max<std::size_t>(10'000, 2 * names.size()); }

Count OutsourcingKey::real_rows() const {
  Count rows = 0;
  for (const Batch& batch : batches) rows += batch.real_rows;
  return rows;
}

Count OutsourcingKey::fake_rows() const {
  Count rows = 0;
  for (const Batch& batch : batches) rows += batch.fakes.row_count();
  return rows;
}

Count OutsourcingKey::fake_count(ItemSpan itemset) const {
  Count rows = 0;
  for (const Batch& batch : batches) rows += batch.fakes.count_of(itemset);
  return rows;
}

std::vector<Count> OutsourcingKey::padded_counts() const {
  std::vector<Count> counts(names.size());
  for (const Batch& batch : batches) {
    for (Item item = 0; item < batch.real_counts.size(); ++item) {
      counts[item] += batch.real_counts[item] + batch.fakes.noise[item];
    }
  }
  return counts;
}

Count OutsourcingKey::fewest_look_alikes() const {
  std::map<Count, Count> items_with_count;
  for (const Count count : padded_counts()) ++items_with_count[count];
  auto fewest = Count(names.size());
  for (const auto& [count, items] : items_with_count) fewest = std::min(fewest, items);
  return fewest;
}

OutsourcingKey read_outsourcing_key(const Communicator& ranks, const std::string& path) {
  const std::string payload = read_sealed(ranks, path, outsourcing_key_format);
  ByteReader reader(payload, path);
  OutsourcingKey key{.group_size = reader.get<Count>(),
                     .fake_length = reader.get<Count>(),
                     .batches_made = reader.get<Count>(),
                     .names = reader.get<std::vector<std::string>>(),
                     .labels = reader.get<std::vector<Label>>(),
                     .groups = reader.get<Groups>(),
                     .probes = reader.get<std::vector<Itemset>>()};
  while (!reader.at_end()) {
    key.batches.push_back({.number = reader.get<Count>(),
                           .path = reader.get<std::string>(),
                           .real_rows = reader.get<Count>(),
                           .real_counts = reader.get<std::vector<Count>>(),
                           .fakes = {reader.get<std::vector<Count>>(), reader.get<std::vector<std::uint32_t>>()},
                           .probe_counts = reader.get<std::vector<Count>>()});
  }
  if (!is_sound(key)) throw input_error(path + " is malformed; restore it from a copy");
  return key;
}

void write_outsourcing_key(const Communicator& ranks, const std::string& path, const OutsourcingKey& key) {
  ByteWriter writer;
  writer.put(key.group_size).put(key.fake_length).put(key.batches_made);
  writer.put(key.names).put(key.labels).put(key.groups).put(key.probes);
  for (const Batch& batch : key.batches) {
    writer.put(batch.number).put(batch.path).put(batch.real_rows).put(batch.real_counts);
    writer.put(batch.fakes.noise).put(batch.fakes.block).put(batch.probe_counts);
  }
  write_sealed(ranks, path, outsourcing_key_format, writer.bytes());
}

}  // namespace ruleveil::confidential
