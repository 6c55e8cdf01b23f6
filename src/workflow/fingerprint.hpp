#pragma once

#include "hiding/problem.hpp"
#include "parallel/communicator.hpp"

// Hashes that tell one job from another. They guard against mistakes, not against forgery.
namespace ruleveil {

// The same however the rows are split among ranks. Collective.
std::uint64_t fingerprint_of(const Communicator& ranks, const Database& data);

// Of everything in the request that can change the release.
std::uint64_t fingerprint_of(const HidingRequest& request);

}  // namespace ruleveil
