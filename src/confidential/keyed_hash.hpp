#pragma once

#include <string_view>

#include "core/secure_random.hpp"

namespace ruleveil::confidential {

using Token = std::array<unsigned char, 16>;

// The first half of HMAC-SHA-256. Without the key, a guessable text cannot be told from its token.
Token keyed_hash(const SecretKey& key, std::string_view text);

}  // namespace ruleveil::confidential
