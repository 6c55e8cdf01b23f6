#pragma once

#include "confidential/synopsis.hpp"

namespace ruleveil::confidential {

using Label = std::uint32_t;  // an item, as the server knows it

// One file that the server holds.
struct Batch {
  Count number = 0;
  std::string path;  // where it was written
  Count real_rows = 0;
  std::vector<Count> real_counts;  // by item; later items have none
  Synopsis fakes;
  std::vector<Count> probe_counts;  // in the real rows
};

// The owner's secret. Its items are numbered in the order in which they first came.
struct OutsourcingKey {
  Count group_size = 0;
  Count fake_length = 0;
  Count batches_made = 0;
  std::vector<std::string> names;
  std::vector<Label> labels;
  Groups groups;
  std::vector<Itemset> probes;  // itemsets whose counts the owner keeps, to test answers with
  std::vector<Batch> batches;   // the live ones

  std::size_t label_limit() const;  // all labels are below it
  Count real_rows() const;
  Count fake_rows() const;
  Count fake_count(ItemSpan itemset) const;
  // What the server counts for each item.
  std::vector<Count> padded_counts() const;
  // The fewest items that share a padded count.
  Count fewest_look_alikes() const;
};

// Both are collective.
OutsourcingKey read_outsourcing_key(const Communicator& ranks, const std::string& path);
void write_outsourcing_key(const Communicator& ranks, const std::string& path, const OutsourcingKey& key);

}  // namespace ruleveil::confidential
