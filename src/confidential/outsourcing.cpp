#include "confidential/outsourcing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "confidential/rearranging.hpp"
#include "core/secure_random.hpp"
#include "io/text/encoding.hpp"
#include "mining/counting.hpp"
#include "parallel/rows.hpp"

namespace ruleveil::confidential {
namespace {

void draw_missing_labels(const Communicator& ranks, OutsourcingKey& key) {
  if (ranks.is_root()) {
    std::vector<bool> taken(key.label_limit());
    taken[0] = true;
    for (const Label label : key.labels) taken[label] = true;
    for (SecureRandom random; key.labels.size() < key.names.size();) {
      const auto label = Label(random.below(taken.size()));
      if (!taken[label]) key.labels.push_back(label);
      taken[label] = true;
    }
  }
  ranks.broadcast(key.labels);
}

// The key's number for each name, which it learns if it is new.
std::vector<Item> enrol(const Communicator& ranks, OutsourcingKey& key, const Dictionary& dictionary, bool fold_case) {
  const auto spelling = [&](const std::string& name) { return fold_case ? text::folded(name) : name; };
  std::unordered_map<std::string, Item> known;
  for (Item item = 0; item < key.names.size(); ++item) known.emplace(spelling(key.names[item]), item);
  std::vector<Item> numbers;
  for (const std::string& name : dictionary.names()) {
    const auto place = known.find(spelling(name));
    numbers.push_back(place == known.end() ? Item(key.names.size()) : place->second);
    if (place == known.end()) key.names.push_back(name);
  }
  draw_missing_labels(ranks, key);
  return numbers;
}

std::vector<std::string> label_texts(const OutsourcingKey& key) {
  std::vector<std::string> texts;
  texts.reserve(key.labels.size());
  for (const Label label : key.labels) texts.push_back(std::to_string(label));
  return texts;
}

// The live batches' rows, in the key's items.
Partition rows_sent(const Communicator& ranks, const OutsourcingKey& key, std::span<const Database> sent) {
  Partition rows;
  const std::vector<std::string> labels = label_texts(key);
  for (const Database& batch : sent) {
    std::vector<Item> numbers(batch.dictionary.size(), no_item);
    for (Item item = 0; item < labels.size(); ++item) {
      if (const auto place = batch.dictionary.find(labels[item])) numbers[*place] = item;
    }
    const Partition decoded = renumbered(batch.rows, numbers);
    for (Count row = 0; row < decoded.size(); ++row) rows.append(decoded[row]);
  }
  if (count_items(ranks, rows, Item(labels.size())) != key.padded_counts()) {
    throw input_error("the files sent earlier are not this key's live batches; name each of those with --sent");
  }
  return rows;
}

// The pairs of the most frequent items. Their counts lie close together, so an answer mined at too high a threshold is
// likely to lack one even if it has every frequent item.
std::vector<Itemset> choose_probes(std::span<const Count> counts) {
  constexpr std::size_t most_items = 64;
  Itemset items(counts.size());
  std::iota(items.begin(), items.end(), 0);
  std::ranges::stable_sort(items, std::greater(), [&](Item item) { return counts[item]; });
  items.resize(std::min(items.size(), most_items));
  normalize(items);
  std::vector<Itemset> pairs;
  for (const Item first : items) {
    for (const Item second : items) {
      if (first < second) pairs.push_back({first, second});
    }
  }
  return pairs;
}

// Records a batch, and mixes its real rows with the fakes that even out the groups.
Database pad(const Communicator& ranks, OutsourcingKey& key, Batch batch, Partition rows,
             std::span<const Count> counts) {
  batch.probe_counts = count_itemsets(ranks, rows, key.probes);
  batch.fakes = plan_fakes(key.groups, counts, key.fake_length);
  const Count fake_rows = batch.fakes.row_count();
  batch.fakes.append_rows(ranks.share_of(fake_rows), rows);
  if (batch.real_rows + fake_rows > 0) {
    batch.number = ++key.batches_made;
    key.batches.push_back(std::move(batch));
  }
  const std::vector<std::string> labels = label_texts(key);
  Database padded{Dictionary(labels)};
  rows = renumbered(rows, numbers_in(padded.dictionary, labels));
  padded.rows = shuffled(ranks, rows);
  return padded;
}

}  // namespace

Database add_batch(const Communicator& ranks, OutsourcingKey& key, const Database& data, std::span<const Database> sent,
                   bool fold_case) {
  Partition live = rows_sent(ranks, key, sent);
  Partition rows = renumbered(data.rows, enrol(ranks, key, data.dictionary, fold_case));
  Batch batch{.real_rows = data.rows.total_rows, .real_counts = count_items(ranks, rows, Item(key.names.size()))};
  if (key.fake_length == 0) key.fake_length = usual_fake_length(batch.real_counts, batch.real_rows);
  if (key.batches.empty()) key.probes = choose_probes(batch.real_counts);
  std::vector<Count> counts = key.padded_counts();
  std::ranges::transform(counts, batch.real_counts, counts.begin(), std::plus());
  group_new_items(counts, key.group_size, key.groups);
  for (Count row = 0; row < rows.size(); ++row) {
    if (Count(rows[row].size()) >= key.group_size) live.append(rows[row]);
  }
  make_robust(ranks, live, counts, key.groups);
  live = {};
  return pad(ranks, key, std::move(batch), std::move(rows), counts);
}

// The groups stay robust: no row is added but fakes, and those leave out each group's most frequent item.
Database drop_batch(const Communicator& ranks, OutsourcingKey& key, Count number) {
  if (std::erase_if(key.batches, [&](const Batch& batch) { return batch.number == number; }) == 0) {
    throw input_error(fmt::format("the key has no live batch {}; `outsource status` lists them", number));
  }
  return pad(ranks, key, {.real_counts = std::vector<Count>(key.names.size())}, {}, key.padded_counts());
}

}  // namespace ruleveil::confidential
