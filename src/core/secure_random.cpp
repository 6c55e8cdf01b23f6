#include "core/secure_random.hpp"

#include <sodium.h>

#include <bit>

#include "ruleveil/error.hpp"

namespace ruleveil {
namespace {

void start_sodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) throw machine_error("the system's random generator is not available");
}

}  // namespace

SecretKey fresh_key() {
  start_sodium();
  SecretKey key;
  randombytes_buf(key.data(), key.size());
  return key;
}

void SecureRandom::refill() {
  constexpr std::size_t block_bytes = 64;
  start_sodium();
  const auto nonce = std::bit_cast<std::array<unsigned char, crypto_stream_chacha20_NONCEBYTES>>(stream_);
  words_.fill(0);
  auto* bytes = reinterpret_cast<unsigned char*>(words_.data());
  crypto_stream_chacha20_xor_ic(bytes, bytes, sizeof words_, nonce.data(), block_, key_.data());
  block_ += sizeof words_ / block_bytes;
  used_ = 0;
}

}  // namespace ruleveil
