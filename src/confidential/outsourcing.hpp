#pragma once

#include "confidential/outsourcing_key.hpp"
#include "ruleveil/database.hpp"

// RobFrugal: substitution and padding, a batch at a time. Every call is collective.
namespace ruleveil::confidential {

// Adds the data to the key as a batch, and returns that batch for the server. `sent` are the live batches, which the
// groups must stay robust against. With `fold_case`, a name joins a known one that differs only in letter case.
Database add_batch(const Communicator& ranks, OutsourcingKey& key, const Database& data, std::span<const Database> sent,
                   bool fold_case);

// Removes a batch from the key. If the groups' counts then differ, adds a batch of fakes alone. Returns the rows to
// send, which are none otherwise.
Database drop_batch(const Communicator& ranks, OutsourcingKey& key, Count number);

}  // namespace ruleveil::confidential
