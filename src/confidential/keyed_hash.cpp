#include "confidential/keyed_hash.hpp"

#include <sodium.h>

#include <algorithm>

namespace ruleveil::confidential {

Token keyed_hash(const SecretKey& key, std::string_view text) {
  std::array<unsigned char, crypto_auth_hmacsha256_BYTES> hash{};
  crypto_auth_hmacsha256(hash.data(), reinterpret_cast<const unsigned char*>(text.data()), text.size(), key.data());
  Token token;
  std::copy_n(hash.begin(), token.size(), token.begin());
  return token;
}

}  // namespace ruleveil::confidential
