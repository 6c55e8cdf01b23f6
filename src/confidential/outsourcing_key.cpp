#include "confidential/outsourcing_key.hpp"

#include <algorithm>
#include <map>

#include "io/sealed_file.hpp"

namespace ruleveil::confidential {
namespace {

constexpr SealedFormat format{"outsourcing key"};

}  // namespace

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
  const std::string payload = read_sealed(ranks, path, format);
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
  write_sealed(ranks, path, format, writer.bytes());
}

}  // namespace ruleveil::confidential
