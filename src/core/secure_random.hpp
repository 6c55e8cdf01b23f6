#pragma once

#include <array>
#include <cstddef>

#include "core/random.hpp"

namespace ruleveil {

using SecretKey = std::array<unsigned char, 32>;

// A new key from the system's generator.
SecretKey fresh_key();

// A ChaCha20 key stream, for keys, masks, noise and shuffles. The streams of one key are independent.
class SecureRandom : public Draws<SecureRandom> {
 public:
  explicit SecureRandom(const SecretKey& key = fresh_key(), std::uint64_t stream = 0) : key_(key), stream_(stream) {}

  std::uint64_t next() {
    if (used_ == words_.size()) refill();
    return words_[used_++];
  }

 private:
  void refill();

  SecretKey key_;
  std::uint64_t stream_;
  std::uint64_t block_ = 0;
  std::array<std::uint64_t, 32> words_{};
  std::size_t used_ = words_.size();
};

}  // namespace ruleveil
