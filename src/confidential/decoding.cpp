#include "confidential/decoding.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ruleveil::confidential {
namespace {

class Decoder {
 public:
  Decoder(const OutsourcingKey& key, const Answer& answer, const Query& query)
      : key_(key),
        answer_(answer),
        index_(answer.itemsets),
        limits_(query.limits),
        min_count_(query.thresholds.for_rows(key.real_rows()).min_count) {}

  Mined decode() const {
    check_items();
    check_fakes();
    const ItemsetTable& padded = answer_.itemsets;
    if (const auto wrong = find_inconsistent(index_)) {
      throw refusal(padded[*wrong], "has a subset that is missing or has a lower count");
    }
    ItemsetTable real;
    for (Count index = 0; index < padded.size(); ++index) {
      if (index_.count_of(padded[index]) != padded.counts[index]) throw refusal(padded[index], "has two counts");
      if (index_.find(padded[index]) != index || Count(padded[index].size()) > limits_.max_length) continue;
      const Count count = padded.counts[index] - key_.fake_count(padded[index]);
      if (count < 0) throw refusal(padded[index], "has too low a count");
      if (count >= min_count_) real.append(padded[index], count);
    }
    if (const auto wrong = find_inconsistent(ItemsetIndex(real))) throw refusal(real[*wrong], "has too high a count");
    check_probes();
    limits_.check_itemsets(real.size());
    return with_names(real, key_.names, key_.real_rows());
  }

 private:
  void check_count(ItemSpan itemset, Count expected) const {
    const Count found = index_.count_of(itemset);
    if (found == 0 && expected >= min_count_ && Count(itemset.size()) <= limits_.max_length) {
      throw refusal(itemset, "is frequent, but missing");
    }
    if (found != 0 && found != expected)
      throw refusal(itemset, fmt::format("has count {} instead of {}", found, expected));
  }

  void check_items() const {
    const std::vector<Count> expected = key_.padded_counts();
    for (Item item = 0; item < expected.size(); ++item) check_count({&item, 1}, expected[item]);
  }

  void check_probes() const {
    for (std::size_t probe = 0; probe < key_.probes.size(); ++probe) {
      Count expected = key_.fake_count(key_.probes[probe]);
      for (const Batch& batch : key_.batches) expected += batch.probe_counts[probe];
      check_count(key_.probes[probe], expected);
    }
  }

  // What the fakes alone make frequent must be there, which shows up most answers that stop at some length.
  void check_fakes() const {
    for (const Batch& batch : key_.batches) {
      for (Itemset items : batch.fakes.blocks()) {
        std::erase_if(items, [&](Item item) { return batch.fakes.noise[item] < min_count_; });
        items.resize(std::min(Count(items.size()), limits_.max_length));
        normalize(items);
        if (!items.empty() && !index_.find(items)) throw refusal(items, "is frequent, but missing");
      }
    }
  }

  // In labels, as the file has them.
  Error refusal(ItemSpan itemset, std::string_view fault) const {
    std::string labels;
    for (const Item item : itemset) labels += fmt::format("{}{}", labels.empty() ? "" : " ", key_.labels[item]);
    return input_error(fmt::format(
        "{} is incomplete, wrong or for another key: the itemset `{}` {}; have the server mine exactly the live "
        "batches (see `outsource status`) with --min-count {} --itemsets frequent",
        answer_.source, labels, fault, min_count_));
  }

  const OutsourcingKey& key_;
  const Answer& answer_;
  ItemsetIndex index_;
  MiningLimits limits_;
  Count min_count_;
};

}  // namespace

Mined decode_answer(const OutsourcingKey& key, const Answer& answer, const Query& query) {
  return Decoder(key, answer, query).decode();
}

}  // namespace ruleveil::confidential
