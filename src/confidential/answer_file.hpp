#pragma once

#include "confidential/outsourcing_key.hpp"
#include "core/itemset_table.hpp"

namespace ruleveil::confidential {

// What a server found, in the key's items and with padded counts.
struct Answer {
  std::string source;  // for messages
  ItemsetTable itemsets;
};

// Reads SPMF's text, `3 17 #SUP: 52` a line, onto all ranks. Refuses a label that the key does not have. Collective.
Answer read_answer(const Communicator& ranks, const std::string& path, const OutsourcingKey& key);

}  // namespace ruleveil::confidential
