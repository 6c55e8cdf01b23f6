#pragma once

#include "confidential/channel.hpp"

// Sums and unions that hide each owner's part. They need three owners or more, who all pass equally many values.
namespace ruleveil::confidential {

using Residue = std::uint64_t;
inline constexpr Residue sum_modulus = (Residue(1) << 61) - 1;  // a prime

// Adds up the owners' values, element by element. A coalition learns only the sum of the others' values.
std::vector<Residue> secure_sum(Channel& channel, std::vector<Residue> values);

// For each position, whether any owner has a one there, but not who or how many (Tassa, 2014).
std::vector<std::uint8_t> secure_union(Channel& channel, const std::vector<std::uint8_t>& bits);

}  // namespace ruleveil::confidential
