#pragma once

#include "confidential/outsourcing_key.hpp"

namespace ruleveil {

// The live batches, and what the fakes cost and buy. It names no item.
std::string summary_of(const confidential::OutsourcingKey& key);

}  // namespace ruleveil
